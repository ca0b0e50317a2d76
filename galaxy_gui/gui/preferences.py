"""What the window remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 8


class Preferences:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def text(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default))

    def layout(self, key: str) -> QByteArray:
        value = self._settings.value(f"layout/{key}")
        return value if isinstance(value, QByteArray) else QByteArray()

    def set_text(self, key: str, value: str) -> None:
        self._settings.setValue(key, value)

    def set_layout(self, key: str, value: QByteArray) -> None:
        self._settings.setValue(f"layout/{key}", value)

    def flush(self) -> None:
        self._settings.sync()

    @property
    def theme(self) -> str:
        return self.text("theme", "system")

    @theme.setter
    def theme(self, name: str) -> None:
        self.set_text("theme", name)

    @property
    def folder(self) -> Path:
        """Where file dialogs open."""
        return Path(self.text("folder", str(Path.cwd())))

    @folder.setter
    def folder(self, path: Path) -> None:
        self.set_text("folder", str(path))

    @property
    def recent_files(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").split("\n") if line]

    def remember_file(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent_files if other != path)]
        self.set_text("recent", "\n".join(map(str, paths[:_MOST_RECENT])))
