// NTL's arithmetic modulo x^r + 1, on little-endian bytes.
#include <NTL/GF2X.h>

using NTL::GF2X;

static GF2X modulus(long r) { return GF2X(NTL::INIT_MONO, r) + 1; }

extern "C" bool ntl_invert(unsigned char *c, const unsigned char *a, long r) {
  const long len = (r + 7) / 8;
  GF2X inverse;
  if (NTL::InvModStatus(inverse, NTL::GF2XFromBytes(a, len), modulus(r))) return false;
  NTL::BytesFromGF2X(c, inverse, len);
  return true;
}

// Folding the top half down is quicker than NTL's general MulMod.
extern "C" void ntl_multiply(unsigned char *c, const unsigned char *a, const unsigned char *b, long r) {
  const long len = (r + 7) / 8;
  const GF2X product = NTL::GF2XFromBytes(a, len) * NTL::GF2XFromBytes(b, len);
  NTL::BytesFromGF2X(c, NTL::trunc(product, r) + (product >> r), len);
}
