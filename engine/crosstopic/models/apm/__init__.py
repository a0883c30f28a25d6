"""The admixture of Poisson MRFs (Inouye, Ravikumar and Dhillon, 2014): a graph over words for each topic."""
