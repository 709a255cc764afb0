\\ Prints pari.txt: r, s and the SHA-256 of the inverse's bytes. Run `gp -q pari.gp > pari.txt`.
default(parisizemax, 2^30);
sample(r, s) = Polrev(vector(r, i, (i - 1) * ((i - 1)^2 + s) % 1000003 % 2)) * Mod(1, 2);
modulus(r) = (x^r + 1) * Mod(1, 2);
digest(r, a) = {
  my(bits = Vecrev(lift(lift(1 / Mod(a, modulus(r)))), 8 * ceil(r / 8)), text);
  text = concat(vector(#bits / 8, j, Strprintf("%02X", sum(k = 0, 7, bits[8 * j - 7 + k] << k))));
  externstr(Str("echo ", text, " | basenc --base16 -d | sha256sum | cut -c1-64"))[1];
}
{
  foreach([10499, 12323, 16384, 17669, 21845, 24659, 24781, 27067, 27581, 40973, 57637, 131071], r,
    for(s = 1, oo,
      my(a = sample(r, s));
      if(poldegree(gcd(a, modulus(r))) == 0, print(r, " ", s, " ", digest(r, a)); break)));
}
quit
