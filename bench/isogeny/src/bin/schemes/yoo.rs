//! The Yoo signature at p751: against Microsoft, and against itself with other settings.

use crate::rounds::{Rounds, Step::*};
use crate::{seeded, typical};
use pqinv_cpu::Engine;
use pqinv_schemes::yoo::{self, Options, PublicKey, SecretKey, Transform};
use pqinv_schemes::{Context, Digest, Prime, sidh::Side::*};
use race::{Case, Figure};
use std::sync::LazyLock;
use tempfile::TempDir;

const PRIME: Prime = Prime::P751;
const PLAIN: Options = Options { transform: Transform::Unruh, compress: false };

/// For each transform, the plain and the compressed signature. Each takes seconds to find.
static UNRUH: [LazyLock<Library>; 2] = [
    LazyLock::new(|| Library::new(Transform::Unruh, false)),
    LazyLock::new(|| Library::new(Transform::Unruh, true)),
];
static FIAT_SHAMIR: [LazyLock<Library>; 2] = [
    LazyLock::new(|| Library::new(Transform::FiatShamir, false)),
    LazyLock::new(|| Library::new(Transform::FiatShamir, true)),
];

#[derive(Clone, Copy)]
enum Job {
    Sign,
    Verify,
}

/// A key and a typical signature, as bytes.
struct Library {
    options: Options,
    secret: Vec<u8>,
    public: Vec<u8>,
    seed: u64,
    signature: Vec<u8>,
}

impl Library {
    fn new(transform: Transform, compress: bool) -> Self {
        let (cx, options) = (Context::new(Engine::new()), Options { transform, compress });
        let key = SecretKey::generate(cx, PRIME, &mut seeded(1));
        let sign = |seed| key.sign(cx, options, &[Digest::of(b"")], &mut seeded(seed)).remove(0);
        let (seed, signature) = typical(yoo::mean_signature_len(PRIME, options), sign);
        let (secret, public) = (key.to_bytes().to_vec(), key.public_key().as_bytes().into());
        Self { options, secret, public, seed, signature }
    }

    fn run(&self, job: Job, engine: Engine) {
        let cx = Context::new(engine);
        let digest = Digest::of(b"");
        match job {
            Job::Sign => {
                let key = SecretKey::from_bytes(cx, PRIME, &self.secret).unwrap();
                let signatures = key.sign(cx, self.options, &[digest], &mut seeded(self.seed));
                assert_eq!(signatures[0], self.signature);
            }
            Job::Verify => {
                let key = PublicKey::from_bytes(cx, PRIME, &self.public).unwrap();
                let item = (self.options, &digest, &self.signature[..]);
                assert_eq!(key.verify_vartime(cx, &[item]), [Ok(())]);
            }
        }
    }
}

/// The same as files, for the command. Each run of it also builds the starting curve's tables.
struct Files {
    folder: TempDir,
    seed: u64,
}

impl Files {
    fn new() -> Self {
        let files = Self { folder: TempDir::new().expect("a temporary folder"), seed: 0 };
        let path = |name| files.folder.path().join(name);
        std::fs::write(path("message"), "").expect("room for a file");
        files.command(Engine::new(), &format!("keygen -s yoo-p751 -o yoo --seed {:064x}", 1));
        let (seed, _) = typical(yoo::mean_signature_len(PRIME, PLAIN), |seed| {
            files.sign(Engine::new(), seed);
            std::fs::read(path("message.sig")).expect("a signature")
        });
        Self { seed, ..files }
    }

    fn command(&self, engine: Engine, line: &str) {
        race::command(engine, |command| command.current_dir(&self.folder).args(line.split(' ')));
    }

    fn sign(&self, engine: Engine, seed: u64) {
        self.command(engine, &format!("sign -k yoo.key message --force --seed {seed:064x}"));
    }

    fn run(&self, job: Job, engine: Engine) {
        match job {
            Job::Sign => self.sign(engine, self.seed),
            Job::Verify => self.command(engine, "verify -p yoo.pub message"),
        }
    }
}

pub fn race(engine: Engine) {
    let signing =
        Rounds { prime: PRIME, count: yoo::rounds(PRIME), steps: &[Generate(A), Agree(A)] };
    let verifying =
        Rounds { count: signing.count / 2, steps: &[Generate(A), Agree(A), Agree(B)], ..signing };
    let (two, files) = (engine.with_threads(2), LazyLock::new(Files::new));
    for (job, name, rounds, compressed_cost) in
        [(Job::Sign, "sign", signing, 1.8), (Job::Verify, "verify", verifying, 1.4)]
    {
        let name = |more: &str| format!("yoo-p751 {name}{more}");
        let library = |engine| UNRUH[0].run(job, engine);
        let command = |engine| files.run(job, engine);

        let microsoft = |more| rounds.case(&name(more), engine).targets([3.0, 4.5]);
        microsoft("").aims([4.0, 6.0]).samples(7).race(|| library(engine), rounds.peer());
        microsoft(", command").race(|| command(engine), rounds.peer());

        let threads = |more| Case::new(name(more), "one thread").on(engine).target(1.8);
        if two.threads() == 2 {
            threads(", two threads").race(|| library(two), || library(engine));
            threads(", command, two threads").race(|| command(two), || command(engine));
        }
        for (more, [plain, compressed]) in
            [(", compressed, unruh", &UNRUH), (", compressed, fiat-shamir", &FIAT_SHAMIR)]
        {
            Case::new(name(more), "plain")
                .on(engine)
                .figure(Figure::Cost)
                .target(compressed_cost)
                .race(|| compressed.run(job, engine), || plain.run(job, engine));
        }
    }
}
