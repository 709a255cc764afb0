\\ Writes answers.txt with PARI/GP:  gp -q answers.gp > answers.txt
\\ Each line: the prime, the degree, and in hex the curve's A, x(S) for a random S of order N, the
\\ real parts of the reduced Tate pairings of S with the two canonical points (squared at degree 3),
\\ and the index of the subgroup of S.
setrand(1);
bytes(n, len) = concat([strprintf("%02x", n \ 256^k % 256) | k <- [0..len - 1]]);
parts(z) = [polcoef(z.pol, 0), polcoef(z.pol, 1)];
lesser(y) = if(lex(parts(y), parts(-y)) < 0, y, -y);
lift_x(A, x) = [x, lesser(sqrt(x^3 + A*x^2 + x))];
canonical(E, A, i, l) =
{
  my(p = i.p, found = List(), lowest = 0);
  for(n = 1, 1024,
    my(x = n + n^3*i, T);
    if(l == 2,
      if(!issquare(x) && !issquare(x + A) && !issquare(x^2 + A*x + 1),
        return([lift_x(A, x), lift_x(A, -x - A)]));
      next);
    if(!issquare(x^3 + A*x^2 + x), next);
    T = ellmul(E, lift_x(A, x), (p + 1)/3);
    if(T == [0] || (#found && T[1] == lowest), next);
    lowest = T[1];
    listput(found, lift_x(A, x));
    if(#found == 2, return(Vec(found))));
}
answer(a, b, l, steps) =
{
  my(p = 2^a*3^b - 1, len = (logint(p, 2) + 8)\8, i = ffgen(Mod(1, p)*('t^2 + 1)));
  my(N = l^if(l == 2, a, b), M = (p + 1)/N, A = 0*i, E, X, S, g, alpha, beta, index);
  \\ From j = 1728, a few 2-isogenies lead to other curves.
  for(k = 1, steps, A = 2 - 4*((sqrt(A^2 - 4) - A)/2)^2);
  E = ellinit([0, A, 0, 1, 0], i);
  X = canonical(E, A, i, l);
  until(ellmul(E, S, N/l) != [0], S = ellmul(E, random(E), M));
  my([P, Q] = [ellmul(E, x, M) | x <- X]);
  g = ellweilpairing(E, P, Q, N);
  alpha = fflog(ellweilpairing(E, S, Q, N), g, N);
  beta = fflog(ellweilpairing(E, P, S, N), g, N);
  index = if(alpha % l, beta/alpha % N, N + (alpha/beta % N)/l);
  my(element = z -> concat([bytes(c, len) | c <- parts(z)]));
  my(tate = [bytes(parts(elltatepairing(E, S, x, N)^((l - 1)*(p^2 - 1)/N))[1], len) | x <- X]);
  print("p", logint(p, 2) + 1, " ", l, " ", element(A), " ", element(S[1]), " ", tate[1], " ",
    tate[2], " ", bytes(index, (logint(N + N/l, 2) + 8)\8));
}
{
  foreach([[216, 137], [250, 159], [305, 192], [372, 239]], e,
    for(l = 2, 3, foreach(if(e[1] == 216, [0, 1, 5], [5]), steps, answer(e[1], e[2], l, steps))));
}
quit
