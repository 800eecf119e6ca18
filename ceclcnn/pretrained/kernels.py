"""Kernels between pieces of text, from the vectors of their tokens.

Two pieces are as alike as the sum of (a · b) ** degree over every pair of their tokens' vectors.
At degree 1 that is the cosine of their means. At degree 2 one closely matching token counts for
more than many loose ones, as with n-grams, but the match is by meaning.
"""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional

from ceclcnn.pretrained.encoder import Vectors

_ENDING_TOKENS = 4
_PRODUCTS_A_STEP = 4_000_000


@dataclass(frozen=True)
class Bags:
    """Vectors in `count` groups, such as the tokens of each piece."""

    vectors: Tensor
    owners: Tensor
    count: int

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        owners, count = [], 0
        for part in parts:
            owners.append(part.owners + count)
            count += part.count
        return cls(torch.cat([part.vectors for part in parts]), torch.cat(owners), count)

    def sums(self, values: Tensor) -> Tensor:
        """Add up the rows of `values`, one for each vector, by group."""
        return values.new_zeros(self.count, values.shape[1]).index_add_(0, self.owners, values)

    def matches(self, vectors: Tensor, degree: int) -> Tensor:
        """(groups, vectors): the kernel between each group and each of the `vectors` alone."""
        total = vectors.new_zeros(self.count, len(vectors))
        step = max(1, _PRODUCTS_A_STEP // max(1, len(vectors)))
        for own, owners in zip(self.vectors.split(step), self.owners.split(step), strict=True):
            total.index_add_(0, owners, (own @ vectors.T).pow_(degree))
        return total


@dataclass(frozen=True)
class Kernel:
    layer: int
    degree: int
    ending: bool
    """Read only the last tokens, where these languages put a name's kind and a sentence's mood."""
    centre: Tensor
    """The layer's mean vector in training."""

    def bags(self, vectors: Vectors) -> Bags:
        """One for each piece, scaled so that its kernel with itself is 1."""
        weights, tokens = vectors.inside.float(), vectors.layers[self.layer] - self.centre
        if self.ending:
            following = weights.sum(1, keepdim=True) - weights.cumsum(1)
            weights = weights * (following < _ENDING_TOKENS) * 0.5**following
        if self.degree > 1:
            tokens = functional.normalize(tokens, dim=2)
        tokens = tokens * weights[..., None] ** (1 / self.degree)
        own = (tokens @ tokens.mT).pow(self.degree).sum((1, 2), keepdim=True)
        tokens, read = tokens * own.clamp(min=1e-6) ** (-0.5 / self.degree), weights > 0
        if self.degree == 1:  # the sum of a piece's vectors has the same kernel
            tokens, read = tokens.sum(1, keepdim=True), read.any(1, keepdim=True)
        return Bags(tokens[read], read.nonzero()[:, 0], len(tokens))

    def add_gram(self, gram: Tensor, bags: Bags, weight: float) -> None:
        """Add the kernel of each pair of `bags` to `gram`. Only its lower triangle is right."""
        for start in range(0, len(bags.vectors), 512):
            owners = bags.owners[start : start + 512]
            first = int(owners[0])
            rest = int(torch.searchsorted(bags.owners, first))
            later = Bags(bags.vectors[rest:], bags.owners[rest:] - first, bags.count - first)
            matches = later.matches(bags.vectors[start : start + 512], self.degree)
            gram[first:].index_add_(1, owners, matches, alpha=weight)


@dataclass(frozen=True)
class Readout:
    """Class scores: a piece's kernel with each group of `anchors`, times `coefficients`."""

    kernel: Kernel
    anchors: Bags
    coefficients: Tensor
    """(groups, classes)."""

    def scores(self, vectors: Vectors) -> Tensor:
        """(pieces, classes)."""
        bags = self.kernel.bags(vectors)
        matches = self.anchors.matches(bags.vectors, self.kernel.degree)
        return bags.sums(matches.T) @ self.coefficients

    def compacted(self) -> "Readout":
        """The same scores from fewer anchors, if that is possible.

        A class's score is a linear or a quadratic form of a token's vector. One vector gives the
        first and its eigenvectors give the second, however many tokens training had.
        """
        vectors, classes = self.anchors.vectors, self.coefficients.shape[1]
        size, identity = vectors.shape[1], torch.eye(classes).to(vectors)
        if classes * size ** (self.kernel.degree - 1) >= len(vectors):
            return self
        of_vector = (column[self.anchors.owners] for column in self.coefficients.T)
        numbers = torch.arange(classes, device=vectors.device)
        if self.kernel.degree == 1:
            sums = torch.stack([each @ vectors for each in of_vector])
            return Readout(self.kernel, Bags(sums, numbers, classes), identity)
        forms = torch.stack([(vectors.T * each) @ vectors for each in of_vector])
        values, axes = torch.linalg.eigh(forms.double())
        anchors = (axes.mT * values.abs().sqrt()[..., None]).flatten(0, 1).float()
        owners = (numbers[:, None] + classes * (values < 0)).flatten()
        bags = Bags(anchors, owners, 2 * classes)
        return Readout(self.kernel, bags, torch.cat([identity, -identity]))


def solve_ridge(gram: Tensor, targets: Tensor, weights: Tensor, penalty: float) -> Tensor:
    """Kernel ridge regression's coefficients. Their sum is the intercept. `gram` is used up."""
    roots = weights.sqrt()[:, None]
    gram.add_(1).mul_(roots).mul_(roots.T).diagonal().add_(penalty)
    return roots * torch.cholesky_solve(roots * targets, torch.linalg.cholesky(gram))
