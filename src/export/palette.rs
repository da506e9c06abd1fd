//! The colours of an exported figure, which always has a white background.

use crate::view::figure::types::KeyIcon;

#[derive(Clone, Copy)]
pub struct Colour(pub [u8; 3]);

pub const TEXT: Colour = Colour([0x1e, 0x25, 0x28]);
pub const MUTED_TEXT: Colour = Colour([0x58, 0x60, 0x64]);
pub const STATE_FILL: Colour = Colour([0xf4, 0xf2, 0xeb]);
pub const FINAL_FILL: Colour = Colour([0xdf, 0xf0, 0xeb]);
pub const FINAL_STROKE: Colour = Colour([0x0b, 0x6b, 0x62]);
const NEGATIVE: Colour = Colour([0x6f, 0x52, 0xc4]);
const POSITIVE: Colour = Colour([0xc2, 0x62, 0x0a]);
const WHITE: Colour = Colour([0xff; 3]);

impl Colour {
    fn mix(self, other: Colour, fraction: f64) -> Colour {
        Colour([0, 1, 2].map(|index| {
            (f64::from(self.0[index]) * (1.0 - fraction) + f64::from(other.0[index]) * fraction) as u8
        }))
    }
}

/// Writes the colour as "#rrggbb".
impl std::fmt::Display for Colour {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// The arguments are the fields of a `FigureEdge`.
pub fn get_edge_colour(darkness: f64, colour: f64) -> Colour {
    match colour {
        0.0 => WHITE.mix(TEXT, darkness),
        _ => WHITE.mix(if colour < 0.0 { NEGATIVE } else { POSITIVE }, 0.6 + 0.4 * colour.abs()),
    }
}

pub fn get_key_colour(icon: KeyIcon) -> Colour {
    match icon {
        KeyIcon::NegativeEdge => NEGATIVE,
        KeyIcon::PositiveEdge => POSITIVE,
        _ => MUTED_TEXT,
    }
}
