"""What passes between a front end and a relay. Each worker has a channel."""

from acotui.devices.inventory import Inventory
from acotui.runs.messages import Command, Event, Message
from acotui.runs.origin import Setting


class Hello(Message, frozen=True):
    inventory: Inventory
    setting: Setting
    # The same through any name or container that leads to one machine.
    identity: str


class ToWorker(Message, frozen=True):
    """A channel's first command starts its worker, and None ends it."""

    channel: int
    command: Command | None


class FromWorker(Message, frozen=True):
    channel: int
    event: Event
