"""Every rule, by name."""

from collections.abc import Mapping

from ndx.analyze.rules.bidirectional_coupling import BidirectionalCoupling
from ndx.analyze.rules.dead_code import DeadMember, DeadModule, DeadSymbol
from ndx.analyze.rules.duplicate_function import DuplicateFunction
from ndx.analyze.rules.god_function import GodFunction
from ndx.analyze.rules.import_cycle import ImportCycle
from ndx.analyze.rules.imports_test_code import ImportsTestCode
from ndx.analyze.rules.layer_violation import LayerViolation
from ndx.analyze.rules.misplaced_file import MisplacedFile
from ndx.analyze.rules.oversized_module import OversizedModule
from ndx.analyze.rules.overview import Barrel, EntryPoint, Hub, ZoneCohesion, ZoneDependency
from ndx.analyze.rules.rule import Rule
from ndx.analyze.rules.unused_dependency import UnusedDependency
from ndx.analyze.rules.unused_export import UnusedExport

# Among findings of one severity, a scan lists them in this order.
RULES: Mapping[str, Rule] = {
    rule.name: rule
    for rule in (
        ImportCycle(),
        LayerViolation(),
        ImportsTestCode(),
        BidirectionalCoupling(),
        DeadModule(),
        DeadSymbol(),
        DeadMember(),
        UnusedExport(),
        UnusedDependency(),
        DuplicateFunction(),
        MisplacedFile(),
        GodFunction(),
        OversizedModule(),
        ZoneCohesion(),
        ZoneDependency(),
        Hub(),
        Barrel(),
        EntryPoint(),
    )
}
