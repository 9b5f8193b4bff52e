"""Every number of the matcher that is set by hand, with its reason. All others are fitted."""

ONE_IN = 100
"""By pixels alone, `match` is the chance in a folder where one picture in this many is right."""

NAMED_BY_A_HINT = 3
"""In log-odds. It nearly binds, but a board's name is a hint too, and may be beside the point."""

# Which senses are compared with the pixels. Each costs a pass of the text tower.
MOST_SENSES = 8
FEWEST_SENSES = 3
"""As what a picture must not show, however unlikely they are."""
FAR_LESS_LIKELY = 6
"""In log-odds, behind the first sense. No picture is likely to make up for it."""

NAMESAKES = 5
"""A text with no sense has no place in the wordnet, so the nearest rivals count as its names."""
DESCRIPTION_SLACK = 3
"""In logits. A description also suits a thing's near neighbours, so it is trusted no closer."""
AXES = 128
"""Of the rivals' covariance. More change no figure."""
IN_A_SENTENCE = 2
"""The power of a sense's chance there. A sentence means one sense, whichever photo is clearer."""
USUAL_SENSE = 0.1
"""Where each sense is asked for in its own right, one with this chance counts in full."""

COMPARED_AT_ONCE, SCORED_AT_ONCE = 256, 1024
"""Pictures: with all the rivals, and from their totals. A block takes some megabytes."""
MOST_SCORED = 10_000
"""Of a larger folder, a search scores the likeliest in full, and estimates the rest."""

# Which pictures get a second look, each of which costs five first ones.
CLOSE_CALL = 2
"""In log-odds, behind the best picture."""
ONE_LOOK_IN, MOST_LOOKS, MOST_LOOKS_TO_SORT = 16, 64, 2000
WORTH_A_LOOK = (0.003, 0.9)
"""Outside this range of `match`, a second look seldom changes the verdict."""

# Whose names and labels are read. These bound the work, and not the answer's quality.
WITH_THE_WORD = 256
LIKELIEST = 24
NEAREST_NAMES = 16
UNLIKELY_SENSE = 0.01
"""Less likely senses are weighed only for the pictures that are said to show them."""
NO_EVIDENCE = -12
"""The log-odds of a picture for which nothing speaks."""

# The verdict. Its thresholds are fitted to these costs.
COSTS = {
    # A search of photos denies what is there, says that a missing thing fits, or is unsure.
    "denial": 9,
    "wrong fit": 5,
    "doubt": 1,
    # All the pictures that are said to fit are wrong; or none of the right ones is among them.
    "wrong picture": 3,
    "missed picture": 5,
    # Times as much, for ten pictures that lack the thing: a few pictures more often do.
    "among ten": 2,
    # Against a word that is left bare.
    "wrong symbol": 2,
}
CROWD, COMPANY = (10, 1000), 10
"""The range of n, and the most k, over which a threshold moves: those that it is fitted on."""
LIKELY = 0.5
"""Where a picture cannot be flagged, it must be likelier right than wrong."""

# A data set's classes. These were chosen on kinds/ and on the classes of objects/ that are not
# among the look-alikes of benchmarks/audit.py.
SHOWS, MAY_SHOW = -2, -4
"""In log-odds. Of the pictures that are labelled as a thing, most pass one, and nearly all both."""
NEAREST_CLASSES = 3
ESTIMATE_SLACK = 3
"""In log-odds. A class that is estimated to be further behind a picture's own cannot win."""
UNSEEN_CLASSMATES = 2
"""As if a class had this many more pictures, of other things: one classmate is weak evidence."""
NAMES_WEIGHTS, CLASSMATES_WEIGHTS = (1, 0.75, 0.5, 0.25), (0, 2.5, 5, 10, 20, 40)
"""Each data set's own labels choose among these."""
CLASSMATES_PRIOR = 2, 20
"""It costs this much log-likelihood to give the classmates this weight, or the names none."""
LABEL_NOISE = 0.25
"""The share of labels that the choice takes to be drawn at random, so that errors don't sway it."""


class StrayRule:
    """When `audit` lists a picture."""

    MATCH = 1 / ONE_IN
    """Far below an even chance, since someone has said that the picture belongs."""
    MARGIN, MARGIN_BY_RANK = 0.5, 1.5
    """In log-odds. The k-th most alike class must be ahead by the first, and log k times the
    second. Smaller margins catch hardly more swaps, and flag more good photos."""
    PRIVATE_MARGIN = 1
    """More, for a class that is known only by its pictures. It halves the good photos flagged."""
    HOMONYM_MARGIN = 3
    """A word's other senses include near ones, such as a gun's gunman, which may lead by less."""
    NAMES_SHARE = 0.5
    """Some names score low on all their pictures, as a syringe is small in most. This share of a
    class's median is put down to its name. Of none, half and all, half did best."""
    IN_DOUBT = 0.1
    """Under this `match`, a second look may change the answer."""
    MOST_LOOKS = MOST_LOOKS_TO_SORT
    SAMPLE, LARGEST = 64, 8
    """Enough pictures to tell whether most fit a label, and enough classes to tell a layout."""
