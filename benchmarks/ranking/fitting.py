"""Fit the priors and the network. Both maximise the labels' share of a softmax over a query's candidates."""

from collections import Counter

import numpy as np

from kengraph.search.features import as_table
from kengraph.search.weights import Network

UNITS, MEMBERS, EPOCHS, BATCH, RATE, DECAY = 16, 4, 12, 64, 0.004, 0.005
PRIOR_DECAY, PRIOR_RANGE = 2.0, (0.4, 1.6)  # a role that commits never want must still be found
MIN_PROJECTS, MIN_USES, SHRINKAGE, MAX_WORTH = 5, 10, 6, 0.8
QUESTION_WEIGHT = 3  # Commits alone teach a taste for long functions, which misplaces the answers to questions.


def importance(table):
    return 1 if "is_later" in table.query else QUESTION_WEIGHT


def priors(tables):
    """Return a factor for each case: how much higher a passage's score would have to be to make up for its role."""
    tables = [table for table in tables if table.is_label.any()]
    names = ["score", *sorted({name for table in tables for name in table.names[1:]})]
    weights = np.zeros(len(names))
    columns = [[names.index(name) for name in table.names] for table in tables]
    for _ in range(8):  # Newton's method
        gradient, curvature = PRIOR_DECAY * weights, PRIOR_DECAY * np.eye(len(names))
        for table, own in zip(tables, columns, strict=True):
            shares = softmax(table.rows @ weights[own])
            centred = table.rows - shares @ table.rows
            gradient[own] -= importance(table) * centred[table.is_label].mean(axis=0)
            curvature[np.ix_(own, own)] += importance(table) * centred.T @ (centred * shares[:, None])
        step = np.linalg.solve(curvature, gradient)
        weights -= step / max(1, np.abs(step).max() / 2)
    factors = np.exp(weights[1:] / weights[0]).clip(*PRIOR_RANGE).round(2)
    return dict(zip(names[1:], factors.tolist(), strict=True))


def words(hits_by_project):
    """Return the words that many projects' queries use and that their labels seldom have."""
    projects = Counter(word for hits in hits_by_project for word in dict(hits))
    uses = Counter(word for hits in hits_by_project for word, _ in hits)
    found = Counter(word for hits in hits_by_project for word, is_hit in hits if is_hit)
    average = found.total() / uses.total()
    common = sorted(word for word in uses if projects[word] >= MIN_PROJECTS and uses[word] >= MIN_USES)
    worths = {word: round((found[word] / average + SHRINKAGE) / (uses[word] + SHRINKAGE), 2) for word in common}
    return {word: worth for word, worth in worths.items() if worth <= MAX_WORTH}


def network(tables):
    """Average a few small networks, which is again one network."""
    names = max((table.names for table in tables), key=len)
    tables = [widened(table, names) for table in tables if table.is_label.any()]
    everything = np.concatenate([table.rows for table in tables])
    mean, scale = everything.mean(axis=0), np.maximum(everything.std(axis=0), 0.05)
    rows = np.zeros((len(tables), max(len(table.rows) for table in tables), len(mean)), np.float32)
    padding, labels = np.full(rows.shape[:2], -1e9, np.float32), np.zeros(rows.shape[:2], np.float32)
    for index, table in enumerate(tables):
        own = index, slice(len(table.rows))
        rows[own], padding[own], labels[own] = (table.rows - mean) / scale, 0, table.is_label / table.is_label.sum()
    shares = np.array(list(map(importance, tables)), np.float32)
    members = [descend(rows, padding, labels, shares / shares.mean(), seed) for seed in range(MEMBERS)]
    direct, hidden, biases, output = zip(*members, strict=True)
    hidden = np.hstack(hidden) / scale[:, None]  # so that search need not scale its features
    biases, output = np.hstack(biases) - mean @ hidden, np.hstack(output) / MEMBERS
    return Network(names, np.mean(direct, axis=0) / scale, hidden, biases, output)


def widened(table, names):
    rows = as_table(dict(zip(table.names, table.rows.T, strict=True)), names)
    return table._replace(names=names, rows=rows.astype(np.float32))


def descend(rows, padding, labels, weights, seed):
    """Adam, with a rate that falls to nothing."""
    random, width = np.random.default_rng(seed), rows.shape[2]
    start = np.zeros(width), random.normal(0, 0.05, (width, UNITS)), np.zeros(UNITS), random.normal(0, 0.1, UNITS)
    direct, hidden, biases, output = parts = [part.astype(np.float32) for part in start]
    means, squares = [np.zeros_like(part) for part in parts], [np.zeros_like(part) for part in parts]
    batches = [
        batch for _ in range(EPOCHS) for batch in np.array_split(random.permutation(len(rows)), len(rows) // BATCH + 1)
    ]
    for step, batch in enumerate(batches, 1):
        table = rows[batch].reshape(-1, width)
        units = np.maximum(table @ hidden + biases, 0)
        shares = softmax((table @ direct + units @ output).reshape(len(batch), -1) + padding[batch])
        errors = ((shares - labels[batch]) * weights[batch, None] / len(batch)).ravel()
        inner = errors[:, None] * output * (units > 0)
        gradients = errors @ table, table.T @ inner, inner.sum(axis=0), errors @ units
        rate = RATE * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for part, gradient, mean, square in zip(parts, gradients, means, squares, strict=True):
            gradient += DECAY * part
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-8)
    return parts


def softmax(scores):
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
