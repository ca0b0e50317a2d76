"""Run the suites and print a Markdown table of ratios."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from benchmarks import inputs, suites
from benchmarks.harness import Case, Unavailable, best_seconds


def run(case: Case, with_weka: bool, is_quick: bool) -> bool:
    """Print the case's row, and say whether it holds its floors."""
    try:
        job, peers = case.build()
    except Unavailable as reason:
        print(f"| {case.name} | skipped: {reason} | |", flush=True)
        return True
    # Galaxy's first run may load compiled code, so it always gets a second.
    own = best_seconds(job, 2 if is_quick else 4)
    holds, ratios = case.limit is None or own <= case.limit, []
    for peer in peers:
        if peer.name.startswith("WEKA") and not with_weka:
            continue
        try:
            seconds = best_seconds(peer.job, 1 if is_quick else 4)
        except Unavailable as reason:
            ratios.append(f"{peer.name} skipped: {reason}")
            continue
        least = peer.floor if seconds > peer.waited else None
        floor = "" if least is None else f", floor {least:g}x"
        holds &= least is None or seconds / own >= least
        ratios.append(f"**{seconds / own:.1f}x** {peer.name} ({seconds:.3g} s{floor})")
    limit = "" if case.limit is None else f" (limit {case.limit:g} s)"
    print(f"| {case.name} | {own:.3g} s{limit}{'' if holds else ' SHORT'} | {'; '.join(ratios)} |", flush=True)
    return holds


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of: {', '.join(known)}")
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    parser.add_argument("--no-weka", action="store_true")
    parser.add_argument("--quick", action="store_true", help="time a peer only once if it takes over a second")
    parser.add_argument("--data", type=Path, default=inputs.classic_folder, help="the folder of classic ARFF files")
    arguments = parser.parse_args()
    inputs.classic_folder = arguments.data
    print("| Job | Galaxy | Times faster than |\n|---|---|---|")
    modules = [importlib.import_module(f"{suites.__name__}.{name}") for name in arguments.suites or known]
    cases = (case for module in modules if hasattr(module, "cases") for case in module.cases())
    outcomes = [run(case, not arguments.no_weka, arguments.quick) for case in cases if arguments.only in case.name]
    # A suite that compares errors takes long, so it runs only when it is named.
    outcomes += [module.report(arguments.only) for module in modules if arguments.suites and hasattr(module, "report")]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
