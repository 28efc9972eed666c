"""The dark look: colours, palette and style sheet."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

CANVAS = "#000000"
BASE = "#121418"
WINDOW = "#1a1d23"
RAISED = "#272b34"
BORDER = "#3a404c"
TEXT = "#e6e8ec"
MUTED = "#9ba3b1"
DISABLED = "#636a77"
ACCENT = "#eba3b4"
SELECTED = "#4d3742"
PATHOLOGICAL = "#ff8f66"
NO_FINDING = "#74b9f0"
"""Blue, not green: no finding is not a clean bill of health."""
NOT_ASSESSED = "#b4bac5"
CAUTION = "#f0cb6a"
MEASURE = "#7fe3c8"

FONT_PIXELS = 12

# Keyed by the values of `Verdict`; None is a verdict that is still pending.
VERDICT_COLOURS: dict[str | None, str] = {
    "pathological": PATHOLOGICAL,
    "no-finding": NO_FINDING,
    "not-assessed": NOT_ASSESSED,
    None: MUTED,
}
VERDICT_MARKS: dict[str | None, str] = {
    "pathological": "▲",
    "no-finding": "○",
    "not-assessed": "–",
    None: "…",
}
"""Shapes that say what the colours say."""

_STYLE = f"""
QToolTip {{ background: {RAISED}; color: {TEXT}; border: 1px solid {BORDER}; padding: 4px; }}
QLabel[role="muted"] {{ color: {MUTED}; }}
QLabel[role="note"] {{ color: {MUTED}; font-size: 11px; }}
QLabel[role="caution"] {{ color: {CAUTION}; }}
QLabel[role="error"] {{ color: {PATHOLOGICAL}; }}
QLabel[role="heading"] {{ color: {MUTED}; font-size: 11px; font-weight: 600; }}
QLabel[role="title"] {{ font-size: 20px; font-weight: 600; }}
QPushButton {{ background: {RAISED}; border: 1px solid {BORDER}; border-radius: 4px; padding: 5px 10px; }}
QPushButton:hover, QToolButton:hover {{ background: {BORDER}; }}
QPushButton:checked, QToolButton:checked {{ background: {SELECTED}; }}
QPushButton[role="primary"]:enabled {{ background: {ACCENT}; color: {BASE}; font-weight: 600; }}
QPushButton:disabled {{ color: {DISABLED}; }}
QToolButton {{ background: transparent; border: 1px solid transparent; border-radius: 4px;
               padding: 3px 4px; }}
QFileDialog QToolButton:enabled {{ background: {MUTED}; }}
QToolButton::menu-indicator {{ width: 0; }}
QPushButton:focus, QToolButton:focus {{ border-color: {TEXT}; }}
QTabBar::tab {{ background: transparent; color: {MUTED}; padding: 5px 12px;
                border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {TEXT}; border-bottom-color: {ACCENT}; }}
QTabBar::tab:hover {{ color: {TEXT}; }}
QTabBar::tab:focus {{ background: {RAISED}; }}
QCheckBox::indicator:unchecked, QTreeView::indicator:unchecked {{
    width: 12px; height: 12px; border: 1px solid {MUTED}; border-radius: 2px; }}
QRadioButton::indicator:unchecked {{ width: 12px; height: 12px; border: 1px solid {MUTED};
                                    border-radius: 7px; }}
QLineEdit, QPlainTextEdit {{ border: 1px solid {BORDER}; border-radius: 3px; padding: 2px;
                            background: {BASE}; }}
QLineEdit:focus, QPlainTextEdit:focus {{ border-color: {ACCENT}; }}
QMenu {{ background: {WINDOW}; border: 1px solid {BORDER}; padding: 3px 0; }}
QMenu::item:selected {{ background: {SELECTED}; }}
QToolBar {{ border: 0; padding: 0; spacing: 1px; }}
QToolBarExtension {{ padding: 0; background: {MUTED}; }}
QToolBar::separator {{ background: {BORDER}; width: 1px; margin: 5px 3px; }}
QTabWidget::pane {{ border: 0; }}
QHeaderView::section {{ background: {WINDOW}; color: {MUTED}; border: 0; padding: 4px 6px;
                        border-bottom: 1px solid {BORDER}; }}
QSplitter::handle {{ background: {WINDOW}; }}
QSplitter::handle:hover {{ background: {BORDER}; }}
QProgressBar {{ background: {RAISED}; border: 0; border-radius: 3px; text-align: center; }}
QProgressBar::chunk {{ background: #a8677a; border-radius: 3px; }}
QScrollBar {{ background: transparent; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {BORDER}; border-radius: 3px; margin: 2px;
                      min-width: 6px; min-height: 6px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QStatusBar::item {{ border: 0; }}
"""


def apply_theme(application: QApplication) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(RAISED), QColor(WINDOW))
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), TEXT),
        ((role.Base,), BASE),
        ((role.AlternateBase,), WINDOW),
        ((role.ToolTipBase,), RAISED),
        ((role.Highlight,), SELECTED),
        ((role.Link, role.Accent), ACCENT),
        ((role.PlaceholderText,), MUTED),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(DISABLED))
    font = application.font()
    font.setPixelSize(FONT_PIXELS)
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setFont(font)
    application.setStyleSheet(_STYLE)
