"""The palettes of `themes/`, as Textual themes."""

from textual.theme import Theme

from acotui.views.palette import Palette


def textual_theme(name: str, palette: Palette) -> Theme:
    return Theme(
        name,
        dark=palette.dark,
        primary=palette.accent,
        accent=palette.accent,
        secondary=palette.bandwidth,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.surface,
        success=palette.good,
        warning=palette.warning,
        error=palette.bad,
        variables={
            "border-blurred": palette.border,
            "text-muted": palette.muted,
            "block-cursor-foreground": palette.background,
            "button-color-foreground": palette.background,
        },
    )
