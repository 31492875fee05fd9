"""The systems that can keep a clinic's agenda, one module for each."""

from scheduling.backends.systems import feegow, own_server
from scheduling.backends.systems.base import System, Vendor
from scheduling.models import Connector
from scheduling.models.connector import OWN_SERVER

SYSTEMS: dict[str, type[System]] = {
    OWN_SERVER: own_server.OwnServer,
    "feegow": feegow.Feegow,
}


def system_of(connector: Connector) -> System:
    return SYSTEMS[connector.system](connector)


def vendor_of(connector: Connector | None) -> Vendor | None:
    system = connector and system_of(connector)
    return system if isinstance(system, Vendor) else None
