"""Using the desktop by screenshots, the mouse and the keyboard."""

import io
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated, Any, Literal

from msgspec import Meta

from hermes.errors import ToolError, did_you_mean, needs_extra
from hermes.loop.text import one_line
from hermes.loop.values import Image, Outcome
from hermes.tools.tool import tool

LONGEST_SIDE = 1280  # providers shrink larger pictures, which would shift the coordinates
SETTLE_SECONDS = 0.4
_KEY_NAMES = {
    "control": "ctrl", "command": "cmd", "win": "cmd", "super": "cmd", "meta": "cmd",
    "option": "alt", "return": "enter", "escape": "esc", "del": "delete", "plus": "+",
}  # fmt: skip
_one_at_a_time = threading.Lock()  # all runs share the one mouse
_computer_tool = tool(group="computer", local=True, dangerous=True, timeout=60)


class _Desktop:
    """The main screen, in the pixels of its screenshots."""

    def __init__(self, stack: ExitStack) -> None:
        with needs_extra("computer"):
            import mss
            from PIL import Image as pictures

            try:
                self._screen = stack.enter_context(mss.MSS())
            except mss.ScreenShotError as error:
                message = f"There is no desktop to use: {one_line(str(error), 200)} Do without it."
                raise ToolError(message, "not_configured") from None
            from pynput import keyboard, mouse  # this import needs the desktop

        self.mouse, self.buttons = mouse.Controller(), mouse.Button
        self.keyboard, self._keys = keyboard.Controller(), keyboard.Key.__members__
        self._pictures, self._area = pictures, self._screen.primary_monitor
        width, height = self._area["width"], self._area["height"]
        self._scale = max(1, max(width, height) / LONGEST_SIDE)
        self._size = round(width / self._scale), round(height / self._scale)

    def point(self, x: int, y: int) -> tuple[int, int]:
        if not (0 <= x < self._size[0] and 0 <= y < self._size[1]):
            message = "({}, {}) is off the screen. Give pixels of the {}x{} screenshot."
            raise ToolError(message.format(x, y, *self._size), "invalid_arguments")
        left, top = self._area["left"], self._area["top"]
        return left + round(x * self._scale), top + round(y * self._scale)

    def move(self, x: int, y: int) -> None:
        self.mouse.position = self.point(x, y)
        time.sleep(0.05)  # a window must see the pointer arrive before it takes a click

    def key(self, name: str) -> Any:
        plain = name.lower().replace("_", "").removeprefix("arrow")
        plain = _KEY_NAMES.get(plain, plain)
        keys = {known.replace("_", ""): key for known, key in self._keys.items()}
        if len(plain) == 1 or plain in keys:
            return keys.get(plain, plain)
        message = f"There is no key {name!r}.{did_you_mean(plain, keys)} Write as in ctrl+s."
        raise ToolError(message, "invalid_arguments")

    def screenshot(self) -> Outcome:
        shot, file = self._screen.grab(self._area), io.BytesIO()
        picture = self._pictures.frombytes("RGB", shot.size, shot.bgra, "raw", "BGRX")
        picture.resize(self._size).save(file, "PNG")
        image = Image("image/png", file.getvalue())
        return Outcome("The screen now, {}x{}.".format(*self._size), images=(image,))


def _act(action: Callable[[_Desktop], object]) -> Outcome:
    with _one_at_a_time, ExitStack() as stack:
        action(desktop := _Desktop(stack))
        time.sleep(SETTLE_SECONDS)
        return desktop.screenshot()


@_computer_tool
def computer_screenshot(wait: Annotated[float, Meta(ge=0, le=30)] = 0) -> Outcome:
    """Return a picture of the screen after wait seconds. Each computer action returns one too,
    and x and y are its pixels. Use the desktop only if no other tool can do the job."""
    time.sleep(wait)
    return _act(lambda _: None)


@_computer_tool
def computer_click(
    x: int,
    y: int,
    button: Literal["left", "right", "middle"] = "left",
    count: Annotated[int, Meta(ge=1, le=3)] = 1,
) -> Outcome:
    """Click a point of the screen. count=2 is a double click."""

    def click(desktop: _Desktop) -> None:
        desktop.move(x, y)
        desktop.mouse.click(desktop.buttons[button], count)

    return _act(click)


@_computer_tool
def computer_drag(x: int, y: int, to_x: int, to_y: int) -> Outcome:
    """Drag with the left button from one point of the screen to another."""

    def drag(desktop: _Desktop) -> None:
        desktop.point(to_x, to_y)  # refuse before the button goes down
        desktop.move(x, y)
        desktop.mouse.press(desktop.buttons.left)
        for step in range(1, 6):
            desktop.move(x + (to_x - x) * step // 5, y + (to_y - y) * step // 5)
        desktop.mouse.release(desktop.buttons.left)

    return _act(drag)


@_computer_tool
def computer_scroll(x: int, y: int, down: Annotated[int, Meta(ge=-50, le=50)] = 5) -> Outcome:
    """Turn the mouse wheel over a point, by `down` notches; a negative number scrolls up."""

    def scroll(desktop: _Desktop) -> None:
        desktop.move(x, y)
        desktop.mouse.scroll(0, -down)

    return _act(scroll)


@_computer_tool
def computer_type(
    text: Annotated[str, Meta(max_length=2000)], x: int | None = None, y: int | None = None
) -> Outcome:
    """Type text; a newline presses Enter. Give x and y to click the field first, since the
    keyboard may have moved to another window."""

    def type_text(desktop: _Desktop) -> None:
        if x is not None and y is not None:
            desktop.move(x, y)
            desktop.mouse.click(desktop.buttons.left)
            time.sleep(0.1)
        for character in text.replace("\r\n", "\n"):
            desktop.keyboard.type(character)
            time.sleep(0.01)  # programs drop keys that come all at once

    return _act(type_text)


@_computer_tool
def computer_key(keys: str) -> Outcome:
    """Press one key or combination, such as enter, pagedown or ctrl+s."""

    def press(desktop: _Desktop) -> None:
        *held, last = (desktop.key(name.strip()) for name in keys.replace("++", "+plus").split("+"))
        with desktop.keyboard.pressed(*held):
            desktop.keyboard.tap(last)

    return _act(press)
