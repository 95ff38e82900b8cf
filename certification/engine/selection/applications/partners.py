"""Who plays the other components while a candidate is tried in the graph."""

from contextlib import ExitStack, closing
from dataclasses import dataclass

from certification.engine.mock.host import Host
from certification.engine.mock.stand_in import Mock
from certification.engine.options import Options
from certification.engine.running.stage import Stage
from certification.engine.selection.adapted import adapted_stage
from certification.engine.selection.applications.model import Application
from certification.engine.selection.wrappers import Wrapper
from portal.network.pacing.pacer import own_pacer
from portal.network.policy import LOOPBACK
from registry.descriptions.model.interface import Interface


@dataclass(frozen=True)
class Partner:
    """A service that is known to suit a component, with its own limits and credentials."""

    interface: Interface
    wrapper: Wrapper
    options: Options


class Counterparts(ExitStack):
    """A component with no partner is played by its mock. Stages are made when first needed."""

    def __init__(self, application: Application, partners: dict[str, Partner], seed: int) -> None:
        super().__init__()
        self._application, self._partners, self._seed = application, partners, seed
        self._stages: dict[str, Stage] = {}

    @property
    def mocked(self) -> list[str]:
        return [name for name in self._stages if name not in self._partners]

    def stage(self, name: str) -> Stage:
        if name not in self._stages:
            self._stages[name] = stage = self._made(name)
            self.enter_context(closing(stage.scheduler))
        return self._stages[name]

    def masked(self, text: str) -> str:
        """Without any partner's credentials."""
        for stage in self._stages.values():
            text = stage.signer.masked_text(text)
        return text

    def _made(self, name: str) -> Stage:
        specification = self._application.components[name].specification
        if partner := self._partners.get(name):
            return adapted_stage(
                specification, partner.interface, partner.wrapper, partner.options
            )[0]
        params = dict.fromkeys(specification.params, "1")
        host = self.enter_context(Host(Mock(specification, params).respond))
        options = Options(
            endpoint=host.address,
            policy=LOOPBACK,
            side_effects=True,
            seed=self._seed,
            params=params,
        )
        # Our own mock spends nothing of the limits under which the candidate is called.
        return Stage(specification, options, pacer=own_pacer(None))
