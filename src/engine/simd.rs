//! Choosing an instruction set at run time.

use fearless_simd::Level;

/// An instruction set for the vector kernel. All give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that this processor has.
    #[default]
    Auto,
    /// AVX-512, as on Ice Lake, Zen 4 and later.
    Avx512,
    /// AVX2.
    Avx2,
    /// SSE4.2.
    Sse4,
    /// Arm's NEON.
    Neon,
    /// Plain code, for any processor.
    Scalar,
}

impl SimdLevel {
    /// Every level, with the fastest after [`Auto`](Self::Auto) first.
    pub(crate) const ALL: [Self; 6] =
        [Self::Auto, Self::Avx512, Self::Avx2, Self::Sse4, Self::Neon, Self::Scalar];

    /// The levels that this processor has, fastest first, without [`Auto`](Self::Auto).
    pub fn available() -> Vec<Self> {
        Self::ALL[1..].iter().copied().filter(|level| level.detect().is_some()).collect()
    }

    /// The word that `--simd` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Sse4 => "sse4",
            Self::Neon => "neon",
            Self::Scalar => "scalar",
        }
    }

    /// Returns the token that vector code needs, if this processor has the level.
    pub(super) fn detect(self) -> Option<Level> {
        match self {
            Self::Auto => Self::ALL[1..].iter().find_map(|level| level.detect()),
            Self::Scalar => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            _ => None,
        }
    }
}

/// Evaluates `$body` with `$simd` bound to the token of `$level`.
///
/// Unlike `fearless_simd::dispatch!`, this compiles no SSE2 copy of each game and never rounds a level up.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($simd) => $body,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Sse4_2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon($simd) => $body,
            _ => {
                let $simd = fearless_simd::Fallback::new();
                $body
            }
        }
    };
}
pub(crate) use with_simd;
