"""What a wheel, two fingers and a pinch do to a view that pans and zooms."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QSinglePointEvent, QWheelEvent

ZOOM_PER_NOTCH = 1.2


def pan_or_zoom(
    event: QEvent, pan: Callable[[QPoint], None], zoom: Callable[[float, QSinglePointEvent], None]
) -> bool:
    """Whether the event was a wheel's or a trackpad's, which is then acted on.

    A wheel and a pinch zoom about the pointer. Two fingers pan by pixels, or with Ctrl zoom.
    """
    if isinstance(event, QNativeGestureEvent):
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            zoom(max(0.5, 1 + event.value()), event)
    elif not isinstance(event, QWheelEvent):
        return False
    elif _is_two_fingers(event) and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        pan(event.angleDelta() / 3 if event.pixelDelta().isNull() else event.pixelDelta())
    else:
        zoom(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event)
    event.accept()
    return True


def _is_two_fingers(event: QWheelEvent) -> bool:
    """Under Wayland, Qt calls a mouse a touchpad too (QTBUG-112432), but a notch has no phase."""
    is_smooth = event.phase() != Qt.ScrollPhase.NoScrollPhase or not event.pixelDelta().isNull()
    return is_smooth and event.deviceType() == QInputDevice.DeviceType.TouchPad
