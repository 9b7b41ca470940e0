"""Rules that repeat, contradict or overshadow one another, and rules that cannot fire."""

from collections.abc import Hashable, Iterator, Sequence

from fuzzcli.analysis.checking.findings import Finding, as_note, finding, place_of
from fuzzcli.analysis.checking.regions import Regions, bits_of
from fuzzcli.analysis.checking.subsumption import Conjuncts
from fuzzcli.analysis.condition_keys import condition_key, linear_key
from fuzzcli.language.phrases import conclusion_text
from fuzzcli.model.conditions import Missing, atoms
from fuzzcli.model.model import Link, Model
from fuzzcli.model.options import MAX, MIN, POINTS
from fuzzcli.model.statements import Conclusion, Linear, Output


def check_rules(model: Model, output: Output, regions: Regions) -> Iterator[Finding]:
    """At most one finding for each conclusion about the output."""
    found = dict(_never_firing(model, output, regions))
    for at, each in _same_condition(model, output):
        found.setdefault(at, each)
    if model.kind(output) != "sugeno" and model.options(output).combine != POINTS:
        for at, each in _subsumed(model, output, set(found)):
            found.setdefault(at, each)
    yield from found.values()


def _never_firing(model: Model, output: Output, regions: Regions) -> Iterator[tuple[int, Finding]]:
    for at, (link, boxes) in enumerate(zip(model.links(output), regions.of_links, strict=True)):
        if not any(each.weight for each in link.rule.conclusions):
            yield at, finding("never-fires", link.rule, "this rule has weight 0, so it does nothing")
        elif not boxes and not any(isinstance(atom, Missing) for atom in atoms(link.rule.condition)):
            advice = "no values within the inputs' ranges meet all its conditions"
            yield at, finding("never-fires", link.rule, "this rule can never fire", advice)


def _claim(conclusion: Conclusion) -> Hashable:
    value = conclusion.value
    if isinstance(value, Linear):
        return linear_key(value)
    return value, conclusion.hedges, conclusion.weight < 0


def _look_alikes(links: Sequence[Link]) -> list[int]:
    """The links that name the same terms as another does. Only those are worth an exact comparison."""
    by_terms: dict[Hashable, list[int]] = {}
    for at, link in enumerate(links):
        tests = atoms(link.rule.condition)
        named = ((each.variable, term) for each in tests for term in getattr(each, "terms", [""]))
        by_terms.setdefault(frozenset(named), []).append(at)
    return [at for group in by_terms.values() if len(group) > 1 for at in group]


def _same_condition(model: Model, output: Output) -> Iterator[tuple[int, Finding]]:
    links = model.links(output)
    earlier: dict[Hashable, dict[Hashable, Link]] = {}
    for at in _look_alikes(links):
        link = links[at]
        claims, claim = earlier.setdefault(condition_key(link.rule.condition), {}), _claim(link.conclusion)
        first = claims.get(claim) or next(iter(claims.values()), link)
        if claim in claims and first.rule is not link.rule:
            message = f"this rule repeats {place_of(first.rule)}"
            yield at, finding("duplicate-rule", link.rule, message, "keep one of them")
        elif first.rule is not link.rule and _disagree(model, output, first.conclusion, link.conclusion):
            message = f"this rule has the same condition as {place_of(first.rule)} and another conclusion"
            advice = f"that one says {conclusion_text(first.conclusion)}"
            yield at, finding("conflicting-rules", link.rule, message, advice)
        claims.setdefault(claim, link)


def _disagree(model: Model, output: Output, one: Conclusion, other: Conclusion) -> bool:
    """Parts of a sum do not, nor does "for this class" with "against that one"."""
    if isinstance(one.value, Linear):
        return model.options(output).defuzzify != "sum"
    plain = one.weight > 0 and other.weight > 0 and not one.hedges and not other.hedges
    return plain != (one.value == other.value)


def _subsumed(model: Model, output: Output, settled: set[int]) -> Iterator[tuple[int, Finding]]:
    links, strongest_wins = model.links(output), model.options(output).combine in (MAX, MIN)
    conjuncts = Conjuncts([link.rule.condition for link in links])
    open_by_claim: dict[Hashable, int] = {}
    for at, link in enumerate(links):
        if at not in settled and link.conclusion.weight > 0:
            open_by_claim[_claim(link.conclusion)] = open_by_claim.get(_claim(link.conclusion), 0) | 1 << at
    for at, wide in enumerate(links):
        claim = _claim(wide.conclusion)
        # A rule that is itself subsumed is skipped, so that two equal rules are not both reported.
        if not open_by_claim.get(claim, 0) >> at & 1:
            continue
        for narrow in bits_of(conjuncts.implying(wide.rule.condition) & open_by_claim[claim] & ~(1 << at)):
            if links[narrow].conclusion.weight <= wide.conclusion.weight:
                open_by_claim[claim] ^= 1 << narrow
                yield narrow, _subsumed_finding(links[narrow], wide, strongest_wins)


def _subsumed_finding(narrow: Link, wide: Link, strongest_wins: bool) -> Finding:
    message = f"{place_of(wide.rule)} concludes {wide.conclusion.value} at least as strongly in every case"
    if strongest_wins:
        return finding("subsumed-rule", narrow.rule, message, "this rule adds nothing")
    return as_note(finding("subsumed-rule", narrow.rule, message, "this rule only adds weight to it"))
