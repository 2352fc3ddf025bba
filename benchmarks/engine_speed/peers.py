"""Other engines' speeds on one H100, in million atom-steps a second. This tool does not rerun them."""

from dataclasses import dataclass

CARD = "H100"


@dataclass(frozen=True)
class Peer:
    name: str
    origin: str
    speeds: dict[str, float]


# HOOMD-blue (conda-forge's GPU build) and OpenMM (mixed precision) ran the same models through their own interfaces,
# so their chains and networks are close to the benchmark inputs but not identical.
# The Kokkos figures are from the repository megmcca/p3hpc_ad_lmp-kk, in float64 and with unchecked lists.
PEERS = (
    Peer(
        "HOOMD-blue",
        "taken earlier",
        {
            "melt-4k": 91,
            "melt-32k": 494,
            "melt-256k": 833,
            "melt-1M": 891,
            "chain-32k": 551,
            "chain-864k": 1194,
            "network-4k": 89,
            "network-1M": 1448,
        },
    ),
    Peer(
        "OpenMM",
        "taken earlier",
        {"melt-4k": 62, "melt-32k": 296, "melt-256k": 498, "melt-1M": 549, "network-4k": 55, "network-1M": 822},
    ),
    Peer("LAMMPS Kokkos", "as published", {"melt-4k": 53, "melt-32k": 268, "melt-256k": 803, "melt-1M": 1143}),
)
