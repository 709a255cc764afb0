//! Inverts a million integers modulo 2^255 − 19, and one element of Fp2.

use pqinv::field::{Error, Field, Form};

fn main() -> Result<(), Error> {
    let field = Field::new("2^255-19".parse()?);
    let mut batch = Vec::new();
    for n in 1..=1_000_000u32 {
        field.modulus().push_le_bytes(&mut batch, &n.to_le_bytes(), false);
    }
    field.invert(&mut batch)?;

    let (len, mut half) = (field.element_limbs(), String::new());
    field.write_text(&mut half, &batch[len..2 * len], Form::Hex)?;
    println!("1/2 = {half}");

    let fp2 = Field::quadratic("431".parse()?)?;
    println!("1/(3 + 5*i) = {}", fp2.invert_text("3 + 5*i")?);
    Ok(())
}
