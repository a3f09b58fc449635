//! How one side of the table is cut into tiles. Both of its ends are treated alike, so that mirrored ground is fair.

use std::ops::Range;

/// Tiles of one size, which is a little under the size asked for if that does not divide the length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    length_mm: u32,
    tiles: u32,
}

impl Tiling {
    pub fn new(length_mm: i32, tile_mm: i32) -> Self {
        Self { length_mm: length_mm as u32, tiles: (length_mm as u32).div_ceil(tile_mm as u32) }
    }

    pub fn tiles(self) -> usize {
        self.tiles as usize
    }

    /// The tiles on both sides of `mm`, which are the same one unless it lies on the line between two.
    #[inline]
    pub fn tiles_at(self, mm: i32) -> [usize; 2] {
        let scaled = (mm.clamp(1, self.length_mm as i32 - 1) as u32) * self.tiles;
        let after = scaled / self.length_mm;
        [(after - u32::from(scaled.is_multiple_of(self.length_mm))) as usize, after as usize]
    }

    pub fn middle_of(self, tile: usize) -> i32 {
        ((2 * tile as u32 + 1) * self.length_mm / (2 * self.tiles)) as i32
    }

    /// The tiles of a feature. Its edges go to the nearest line between tiles, and outward from half way.
    /// One that is thinner than a tile gets the tile at its middle; of two, the one nearer the table's centre.
    pub fn span(self, from_mm: i32, to_mm: i32) -> Range<usize> {
        let nearest_line = |mm: u32| ((2 * mm * self.tiles + self.length_mm) / (2 * self.length_mm)) as usize;
        let first = self.tiles() - nearest_line(self.length_mm - from_mm as u32);
        let end = nearest_line(to_mm as u32);
        if first < end {
            return first..end;
        }
        // Both edges have gone to the line before tile `first`.
        let from_line = (i64::from(from_mm + to_mm) * i64::from(self.tiles))
            .cmp(&(2 * first as i64 * i64::from(self.length_mm)))
            .then(self.tiles().cmp(&(2 * first)));
        first - usize::from(from_line.is_le())..first + usize::from(from_line.is_ge())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_and_its_mirror_image_get_mirrored_tiles() {
        for (length, tile_mm) in [(400, 50), (450, 50), (420, 50), (300, 37)] {
            let tiling = Tiling::new(length, tile_mm);
            for (from, to) in (0..=length).flat_map(|from| (from..=length).map(move |to| (from, to))) {
                let span = tiling.span(from, to);
                assert!(!span.is_empty() && span.end <= tiling.tiles());
                let mirrored = tiling.tiles() - span.end..tiling.tiles() - span.start;
                assert_eq!(tiling.span(length - to, length - from), mirrored, "{from} to {to} of {length}");
            }
        }
    }
}
