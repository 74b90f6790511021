"""What was chosen in the panel. It has a file of its own, and is laid over the configuration."""

from contextlib import suppress
from dataclasses import replace as replace_config
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from hermes.config import Config
from hermes.config.model import ModelSettings, Routing
from hermes.config.providers import split_name
from hermes.config.settings import Settings
from hermes.errors import ConfigError
from hermes.models.target import choose, resolve
from hermes.system.files import write_bytes
from hermes.tools.entry import DEFAULT


class Choices(Struct, frozen=True, omit_defaults=True):
    model: ModelSettings | None = None  # its provider, name and address; never a key
    instead_of: str = ""  # the configured model: once that is changed, it is the newer word
    keys: dict[str, str] = {}  # by the address that each was typed for
    on: frozenset[str] = frozenset()
    off: frozenset[str] = frozenset()

    @classmethod
    def read(cls, config: Config) -> "Choices":
        try:
            choices = msgspec.json.decode(_file(config).read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except (OSError, msgspec.DecodeError) as error:
            raise ConfigError(
                f"{_file(config)} cannot be read: {error}. Delete it to forget the panel's choices."
            ) from None
        stands = choices.instead_of == identity(config.settings.model)
        return choices if stands else replace(choices, model=None)

    def write(self, config: Config) -> None:
        (path := _file(config)).touch(mode=0o600)
        write_bytes(path, msgspec.json.encode(self))

    def over(self, config: Config) -> Config:
        """`sources` stays as it is, since it decides what a list of tools brings with it."""
        settings, tools = config.settings, config.settings.tools
        if self.on:
            enabled = (DEFAULT,) if tools.enabled is None else tools.enabled
            tools = replace(tools, enabled=(*enabled, *sorted(self.on)))
        tools = replace(tools, disabled=(*tools.disabled, *sorted(self.off)))
        if self.model:
            settings = replace(_pinned(settings), model=self._whole(self.model, settings.model))
        return replace_config(config, settings=replace(settings, tools=tools))

    def _whole(self, model: ModelSettings, configured: ModelSettings) -> ModelSettings:
        """A key and headers hold at their own address only, and the rest for their own model."""
        if (where := address(model)) and where == address(configured):
            if model.name in (configured.name, split_name(configured.name or "")[1]):
                model = replace(configured, provider=model.provider, base_url=model.base_url)
            model = model.beside(configured)
        return replace(model, api_key=self.keys.get(where) or model.api_key)


def identity(model: ModelSettings) -> str:
    return repr((model.provider, model.name, address(model)))


def address(model: ModelSettings) -> str:
    """Where its requests go. Empty for the embedded model, and for one that names no place."""
    with suppress(ConfigError):
        return resolve(replace(model, api_key="any")).base
    return ""


def _pinned(settings: Settings) -> Settings:
    """Second models stay where they were: else they would follow the main one, with their keys."""
    main = settings.model
    if not (main.home or main.name):
        main = replace(main, provider=choose()[0].name)

    def pin(model: ModelSettings) -> ModelSettings:
        model = model.beside(main)
        return replace(model, base_url=model.base_url or address(model) or None)

    agents = {
        name: replace(agent, model=agent.model and pin(agent.model))
        for name, agent in settings.agents.items()
    }
    routing = Routing(*(model and pin(model) for model in astuple(settings.routing)))
    fallback = tuple(map(pin, settings.fallback))
    return replace(settings, fallback=fallback, routing=routing, agents=agents)


def _file(config: Config) -> Path:
    return config.data_dir / "panel.json"
