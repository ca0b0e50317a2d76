"""What the user chose on the Classify tab's own pages, kept from one run to the next."""

from dataclasses import dataclass, field


@dataclass
class PageChoices:
    subject: str = "model"
    study: str = "sweep"
    plane: tuple[str, str] = ("", "")
    row: int = 0
    typed: dict[str, str] = field(default_factory=dict)

    def forget_row(self) -> None:
        self.row, self.typed = 0, {}
