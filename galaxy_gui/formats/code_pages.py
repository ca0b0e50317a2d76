"""The encodings in which people save tables, and the guess among them."""

import re

# Unicode, then the code pages of Excel on Windows, of DOS and of the Mac.
ENCODINGS = (
    *("utf-8", "utf-16", *(f"cp{page}" for page in range(1250, 1259)), "cp874", "cp932", "gb18030", "cp949"),
    *("big5hkscs", "iso-8859-2", "cp437", "cp737", "cp775", "cp850", "cp852", "cp857", "cp866"),
    *("mac-roman", "mac-latin2", "mac-cyrillic"),
)
# A few such letters in English text fit every Latin code page about as badly, and then the commonest should win.
_WESTERN = re.compile("[\0-\x7fáàâãäåçéèêëíîïñóôõöøúûüßÄÉÖÜ£€°µ²®©‘’“”–—…\xa0]*")
_HEAD_START = 0.02


def likely_encodings(sample: bytes) -> list[str]:
    """The likeliest first, and of those that give the same text only one. Empty if the sample is no text."""
    import chardet

    if b"\0" not in sample:
        # Numbers and plain words only drown the evidence.
        sample = b" ".join(cell for cell in dict.fromkeys(re.split(rb"[,;\t\r\n]", sample)) if not cell.isascii())
    known = [*ENCODINGS, "utf-8-sig", "utf-16-le", "utf-16-be"]
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=known, compat_names=False)
    if _WESTERN.fullmatch(sample.decode("cp1252", "replace")):
        guesses.sort(key=lambda guess: -guess["confidence"] - _HEAD_START * (guess["encoding"] == "cp1252"))
    by_text = dict[str, str]()
    for encoding in filter(None, (guess["encoding"] for guess in guesses)):
        by_text.setdefault(sample.decode(encoding, "replace"), encoding.replace("iso8859", "iso-8859"))
    return list(by_text.values())
