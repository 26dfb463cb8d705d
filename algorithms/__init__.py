"""Gradient descent, trees and boosting in plain numpy, one step at a time."""
