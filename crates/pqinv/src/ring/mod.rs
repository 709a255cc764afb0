//! Inversion in F2[x]/(x^r − 1).
