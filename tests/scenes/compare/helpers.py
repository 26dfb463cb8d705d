"""Finished comparisons for the tests of Compare's scenes."""

from lab.compare import folds, outcome
from lab.compare.contenders import Contender
from lab.scenes.compare.asking import Standing
from lab.scenes.compare.score import board


def finished(data):
    found = outcome.run(folds.make(data), [Contender("least-squares"), Contender("gbm")], 50)
    return found.split, list(found.standing)


def scored(split, done):
    return board.Board(Standing(split, done), (board.Progress(),) * len(done))


def column(sheet, place):
    return list(sheet.cells[place :: len(sheet.header)])
