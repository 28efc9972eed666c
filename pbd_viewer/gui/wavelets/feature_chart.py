"""What the bars and the spider web share: one image's features, and a model's training images."""

from pbd_viewer.gui.wavelets.chart import Chart
from pbd_viewer.gui.wavelets.results import Charted
from pbd_viewer.gui.wavelets.spotlight import Spotlight


class FeatureChart(Chart):
    def __init__(self, spotlight: Spotlight, name: str) -> None:
        super().__init__(spotlight, name)
        self.features: Charted | None = None
        """What is on screen. None from the moment that its slice is left."""
        self.frame: Charted | None = None
        """The last features, whose axes and training images stay until the next slice's arrive."""

    def show_features(self, features: Charted | None) -> None:
        self.features, self.frame = features, features or self.frame
        self.subbands = self.frame.subbands if self.frame else ()
        self.update()

    def clear(self, message: str) -> None:
        self.frame, self.message = None, message
        self.show_features(None)

    def words_for(self, index: int) -> str:
        if not (features := self.features):
            return ""
        subband, known = features.subbands[index], features.explanation
        words = (
            f"{features.names[index]}{f', {subband.words}' if subband else ''}: {features.values[index]:.4g}"
        )
        if known:
            for name, spread in (("healthy", known.healthy), ("pathological", known.pathological)):
                words += f" · {name} {spread.low[index]:.3g} to {spread.high[index]:.3g}"
            words += f" · push {100 * known.push[index]:+.1f} points"
        return words
