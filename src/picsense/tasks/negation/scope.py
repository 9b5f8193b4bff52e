"""Which words a trigger denies: its predicate, what that passes on to, and the rest of its list."""

from collections.abc import Iterator
from itertools import dropwhile, pairwise

from picsense.tasks.negation.clauses import MAY_DENY, Clause, Token
from picsense.tasks.negation.lists import listed_after, listed_before, named_before
from picsense.tasks.negation.predicates import (
    Tokens,
    first_word,
    has_gerunds,
    is_a_named_act,
    is_verb_final,
    predicate,
    words_after,
)

_LONGEST_LIST = 20  # items


def denied_in(clauses: list[Clause]) -> Iterator[Token]:
    for number, clause in enumerate(clauses):
        earlier = clauses[max(number - _LONGEST_LIST, 0) : number]
        later = clauses[number + 1 : number + _LONGEST_LIST]
        is_denied = False
        for token in (each for each in clause.tokens if each.roles & MAY_DENY):
            # After a denial, "pas" only repeats it, and "without" or "stop" would undo it.
            if is_denied and ("before" not in token.roles or "disapproving" in token.roles):
                continue
            is_denied |= bool(token.roles & {"before", "around"})
            yield from _denied_by(token, clause, earlier, later)


def _denied_by(
    trigger: Token, clause: Clause, earlier: list[Clause], later: list[Clause]
) -> list[Token]:
    place = clause.tokens.index(trigger)
    before, after = clause.tokens[:place], clause.tokens[place + 1 :]
    is_verdict = "disapproving" in trigger.roles and _ends_in_an_auxiliary(before)
    if is_verdict and (acts := _judged(trigger, clause, earlier, later)):
        return acts
    if not (heads := _heads(trigger, before, after, later)):
        return []
    if "approving" in heads[-1].roles and (acts := _judged(heads[-1], clause, earlier, later)):
        return [*heads, *acts]
    if heads[-1] in before:
        return [*heads, *listed_before(heads[-1], clause, earlier)]
    if heads[-1] in (trigger, *after):
        leads = not earlier and clause.opener == "ends"
        return [*heads, *listed_after(trigger, heads, clause, later, leads)]
    return [*heads, *listed_after(trigger, heads, later[0], later[1:], False)]


def _ends_in_an_auxiliary(tokens: Tokens) -> bool:
    """Adverbs aside: "it is very" does, and "I have the" does not."""
    telling = [each for each in tokens if each.roles or each.pos != "r"]
    return any("auxiliaries" in each.roles for each in telling[-1:])


def _heads(trigger: Token, before: Tokens, after: Tokens, later: list[Clause]) -> list[Token]:
    """What the trigger denies in its own clause."""
    if "stopping" in trigger.roles:
        return _stopped(trigger, before, after, later)
    heads = []
    if "narrow" in trigger.roles and not any("subjects" in each.roles for each in after[:1]):
        heads = _noun_phrase(after)
    if "around" in trigger.roles:
        heads += _verbs_around(before, after)
        heads = heads or predicate(after) or [each for each in before if each.is_content][-1:]
    elif "before" in trigger.roles:
        heads = predicate(after)
    if heads or not trigger.roles & {"before", "around"}:
        return heads
    # "I can't", "no puedo": there is nothing else to deny.
    return [each for each in (*before[-1:], trigger, *after) if "auxiliaries" in each.roles][-1:]


def _noun_phrase(tokens: Tokens) -> list[Token]:
    """The first word, and its noun if it is an adjective: "loud noises"."""
    heads = predicate(tokens)
    if heads and heads[-1].pos == "a":
        heads += [each for each in words_after(heads[-1], tokens)[:1] if each.pos == "n"]
    # "ohne die Tür zu öffnen"
    return _marked_infinitive(tokens) or heads if is_verb_final(tokens) else heads


def _verbs_around(before: Tokens, after: Tokens) -> list[Token]:
    """The clause's verb, on either side: "ich renne nicht", "ich darf nicht rennen"."""
    if infinitive := _marked_infinitive(after):  # "ich versuche nicht zu schreien"
        return infinitive
    finite = [each for each in before if each.is_verb][-1:]
    if finite and finite[0].roles & {"passing", "light"}:
        finite = predicate([*finite, *after])
    return finite + [each for each in after if each.is_verb and each not in finite][:1]


def _marked_infinitive(tokens: Tokens) -> list[Token]:
    pairs = pairwise(tokens)
    return [verb for to, verb in pairs if to.is_among("infinitive") and verb.is_verb][:1]


def _stopped(stop: Token, before: Tokens, after: Tokens, later: list[Clause]) -> list[Token]:
    """The act in "stop kicking" or "dejo de pegar". "Stop the car" and "stop to look" have none."""
    if is_verb_final([stop]):
        after = [*before, *after, *(t for c in later[:1] if c.opener == "comma" for t in c.tokens)]
        after = list(dropwhile(lambda each: "stop_links" not in each.roles, after))
    if not (act := first_word(after)) or not act.may_be_a_verb:
        return []
    between = after[: after.index(act)]
    if has_gerunds(act.lang):
        others = (each for each in between if "stop_links" not in each.roles)
        is_linked = not any(each.is_among("prepositions", "articles") for each in others)
        is_act = is_linked and act.is_gerund and stop.pos != "n"
    else:
        is_act = any("stop_links" in each.roles for each in between)
    return predicate(after[after.index(act) :]) if is_act else []


def _judged(
    verdict: Token, clause: Clause, earlier: list[Clause], later: list[Clause]
) -> list[Token]:
    """The acts of "it is not okay to hit or kick", and of "hitting and kicking are not okay"."""
    first, after = clause.tokens[0], words_after(verdict, clause.tokens)
    is_subject = first is not verdict and first.is_content and first.may_be_a_verb
    if not (is_subject and is_a_named_act(first)):
        if after:
            acts = _act_among(after)
        elif later and later[0].opener == "comma":
            clause, later = later[0], later[1:]
            acts = _marked_infinitive(clause.tokens)
        else:
            acts = []
        if acts:
            return [*acts, *listed_after(verdict, acts, clause, later, False)]
    if is_subject:
        return [first, *named_before(clause, earlier)]
    # "Mordre, ce n'est pas bien."
    return [*named_before(clause, earlier)] if clause.opener == "comma" and not after else []


def _act_among(tokens: Tokens) -> list[Token]:
    acts = [each for each in tokens if each.is_verb or each.is_infinitive]
    return predicate(tokens[tokens.index(acts[0]) :]) if acts else []
