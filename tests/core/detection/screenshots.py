import numpy as np

PLACE = 130, 70


def screenshot(picture, *, tone=60, beside=None):
    """A viewer's window: a menu, a column of thumbnails, and the picture with its top left at PLACE."""
    rows, columns = picture.shape
    window = np.full((rows + 110, 2 * columns + 200), tone, np.float32)
    window[:20] = 200
    window[50:-20, 110:-20] = 0
    window[PLACE[1] :, PLACE[0] :][:rows, :columns] = picture
    for top in range(50, rows, 70):
        thumbnail = picture[:: rows // 48, :: rows // 48]
        window[top:, 25:][: len(thumbnail), : thumbnail.shape[1]] = thumbnail
    if beside is not None:
        window[PLACE[1] :, PLACE[0] + columns :][: len(beside), : beside.shape[1]] = beside
    return window
