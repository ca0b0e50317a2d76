"""Fusion with a light or a dark palette, and icons that follow it."""

from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from galaxy_gui.charts.theme import DARK, LIGHT, Theme, mix
from galaxy_gui.core.runtime.locations import RESOURCES

# Icons keep these objects and read them when painted, so changing them recolours every icon.
_INKS = {name: QColor() for name in ("text", "muted", "faint", "accent", "on_accent", "warning", "bad")}


def theme_named(name: str) -> Theme:
    """For "light", "dark" or "system"."""
    if name == "system":
        return DARK if QGuiApplication.styleHints().colorScheme() is Qt.ColorScheme.Dark else LIGHT
    return DARK if name == "dark" else LIGHT


def apply_theme(theme: Theme) -> None:
    for name, ink in _INKS.items():
        ink.setRgba(QColor(_colours(theme)[name]).rgba())
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    sheet = _style_sheet(theme)
    if app.styleSheet() != sheet:
        if not app.styleSheet():
            app.setStyle("Fusion")
        # Going straight from one sheet to another takes six times as long.
        app.setStyleSheet("")
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


class _SqueezableIcon(QIconEngine):
    """An icon that draws nothing where a squeezed widget leaves it no room. QtAwesome would try, and Qt would warn."""

    def __init__(self, icon: QIcon) -> None:
        super().__init__()
        self._icon = icon

    def clone(self) -> QIconEngine:
        return _SqueezableIcon(self._icon)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        if not rect.isEmpty():
            self._icon.paint(painter, rect, mode=mode, state=state)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        return QPixmap() if size.isEmpty() else self._icon.pixmap(size, 1.0, mode, state)


@cache
def icon(name: str, ink: str = "text") -> QIcon:
    """A Phosphor icon in one of the theme's colours."""
    return QIcon(_SqueezableIcon(_phosphor().icon(f"ph.{name}", color=_INKS[ink], color_disabled=_INKS["faint"])))


@cache
def _phosphor() -> qtawesome.IconicFont:
    """Unless it is given their folder, QtAwesome installs its twelve fonts in a Windows account, for good."""
    folder = Path(qtawesome.__file__).parent / "fonts"
    font, names = (next(folder.glob(f"phosphor*.{extension}")).name for extension in ("ttf", "json"))
    return qtawesome.IconicFont(("ph", font, names, str(folder)))


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "galaxy.svg"))


def _colours(theme: Theme) -> dict[str, str]:
    """The theme's own, and those mixed from them."""
    tints = {f"{name}_tint": mix(theme.surface, getattr(theme, name), 0.14) for name in ("accent", "warning", "bad")}
    extras = {"accent_hover": mix(theme.text, theme.accent, 0.85), "faint": mix(theme.window, theme.muted, 0.6)}
    return vars(theme) | tints | extras


def _style_sheet(theme: Theme) -> str:
    sheet = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    return sheet.substitute(_colours(theme), icons=(RESOURCES / "icons").as_posix())


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    colours = {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.surface: (role.Base, role.ToolTipBase),
        theme.raised: (role.AlternateBase,),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Accent, role.Link),
        theme.border: (role.Mid,),
        mix(theme.surface, theme.accent, 0.25): (role.Highlight,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(_colours(theme)["faint"]))
    return palette
