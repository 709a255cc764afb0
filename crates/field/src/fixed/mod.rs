//! Fp and Fp2 for the primes 2^a·3^b − 1.
