//! A raster of what has been drawn, which makes the cost of a candidate independent of the number of edges.

use crate::view::layout::geometry::{Point, Rectangle};

pub const MIN_CELL_SIZE: f64 = 4.0;
/// A larger layout uses larger cells.
const MAX_CELL_COUNT: f64 = 500_000.0;

pub struct Raster {
    origin: Point,
    pub cell_size: f64,
    column_count: usize,
    row_count: usize,
    cells: Vec<i32>,
}

impl Raster {
    pub fn new(bounds: Rectangle) -> Raster {
        let cell_size = (bounds.size.x * bounds.size.y / MAX_CELL_COUNT).sqrt().max(MIN_CELL_SIZE);
        let [column_count, row_count] =
            [bounds.size.x, bounds.size.y].map(|length| (length / cell_size) as usize + 1);
        Raster {
            origin: bounds.min(),
            cell_size,
            column_count,
            row_count,
            cells: vec![0; column_count * row_count],
        }
    }

    /// Returns the column and row of the cell that is nearest to `point`.
    fn locate(&self, point: Point) -> (usize, usize) {
        let cell = (point - self.origin) * (1.0 / self.cell_size);
        ((cell.x as usize).min(self.column_count - 1), (cell.y as usize).min(self.row_count - 1))
    }

    fn iter_rows(&self, region: Rectangle) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let ((left, top), (right, bottom), stride) =
            (self.locate(region.min()), self.locate(region.max()), self.column_count);
        (top..bottom + 1).map(move |row| row * stride + left..row * stride + right + 1)
    }

    pub fn get(&self, point: Point) -> i32 {
        let (column, row) = self.locate(point);
        self.cells[row * self.column_count + column]
    }

    pub fn sum(&self, region: Rectangle) -> i32 {
        self.iter_rows(region).map(|row| self.cells[row].iter().sum::<i32>()).sum()
    }

    pub fn add(&mut self, region: Rectangle, amount: i32) {
        self.iter_rows(region).for_each(|row| self.cells[row].iter_mut().for_each(|cell| *cell += amount));
    }
}
