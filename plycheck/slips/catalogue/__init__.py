"""Every slip, by topic. Each module holds its entries and the little code that makes them."""

from plycheck.slips.catalogue import (
    backup,
    chance,
    conditions,
    opponents,
    pruning,
    selection,
    turns,
    values,
    windows,
)
from plycheck.slips.slip import Slip

TOPICS: dict[str, list[Slip]] = {
    "Whose turn it is": turns.SLIPS,
    "Best values": values.SLIPS,
    "Chance": chance.SLIPS,
    "Other opponents": opponents.SLIPS,
    "Unknowns": conditions.SLIPS,
    "Alpha-beta: cuts and bounds": pruning.SLIPS,
    "Alpha-beta: windows": windows.SLIPS,
    "UCT: scores and selection": selection.SLIPS,
    "UCT: backing up and playing": backup.SLIPS,
}
CATALOGUE: dict[str, Slip] = {slip.name: slip for slips in TOPICS.values() for slip in slips}
