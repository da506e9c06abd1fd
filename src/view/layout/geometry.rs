//! Points, rectangles and cubic Bézier splines.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position, a vector or a size. `y` increases downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Point {
        Point { x, y }
    }

    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    /// Returns the unit vector in this direction, or the zero vector.
    pub fn normalize(self) -> Point {
        self * (1.0 / self.length().max(1e-9))
    }

    pub fn perpendicular(self) -> Point {
        Point::new(self.y, -self.x)
    }

    pub fn interpolate(self, other: Point, fraction: f64) -> Point {
        self + (other - self) * fraction
    }
}

impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Rectangle {
    pub centre: Point,
    pub size: Point,
}

impl Rectangle {
    pub fn from_point(centre: Point) -> Rectangle {
        Rectangle { centre, size: Point::default() }
    }

    pub fn min(self) -> Point {
        self.centre - self.size * 0.5
    }

    pub fn max(self) -> Point {
        self.centre + self.size * 0.5
    }

    pub fn inflate(self, margin: f64) -> Rectangle {
        Rectangle { size: self.size + Point::new(margin, margin) * 2.0, ..self }
    }

    pub fn union(self, other: Rectangle) -> Rectangle {
        let min = Point::new(self.min().x.min(other.min().x), self.min().y.min(other.min().y));
        let max = Point::new(self.max().x.max(other.max().x), self.max().y.max(other.max().y));
        Rectangle { centre: min.interpolate(max, 0.5), size: max - min }
    }

    pub fn overlaps(self, other: Rectangle) -> bool {
        2.0 * (self.centre.x - other.centre.x).abs() < self.size.x + other.size.x
            && 2.0 * (self.centre.y - other.centre.y).abs() < self.size.y + other.size.y
    }

    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Rectangle::from_point(point))
    }

    /// The corner radius of a node with these bounds. A small square node is a circle.
    pub fn corner_radius(self) -> f64 {
        const MAX_CORNER_RADIUS: f64 = 11.0;
        if self.size.x == self.size.y { self.size.x / 2.0 } else { MAX_CORNER_RADIUS }
    }

    /// Returns the signed distance of `point` from the outline of a node with these bounds.
    pub fn distance_from_outline(self, point: Point) -> f64 {
        let (offset, radius) = (point - self.centre, self.corner_radius());
        let x = offset.x.abs() - self.size.x / 2.0 + radius;
        let y = offset.y.abs() - self.size.y / 2.0 + radius;
        Point::new(x.max(0.0), y.max(0.0)).length() + x.max(y).min(0.0) - radius
    }
}

/// The `3n + 1` control points of `n` consecutive cubic curves. Curve `i` has the parameters from `i` to `i + 1`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct Spline(pub Vec<Point>);

impl Spline {
    pub fn curve_count(&self) -> usize {
        self.0.len() / 3
    }

    /// Evaluates the polar form of the curve at `curve_index`.
    fn blossom(&self, curve_index: usize, [r, s, t]: [f64; 3]) -> Point {
        let points = &self.0[3 * curve_index..];
        let [a, b, c] = [0, 1, 2].map(|index| points[index].interpolate(points[index + 1], r));
        a.interpolate(b, s).interpolate(b.interpolate(c, s), t)
    }

    pub fn evaluate(&self, parameter: f64) -> Point {
        let curve_index = (parameter as usize).min(self.curve_count() - 1);
        self.blossom(curve_index, [parameter - curve_index as f64; 3])
    }

    /// Returns the part between two parameters.
    pub fn slice(&self, start: f64, end: f64) -> Spline {
        let first_index = (start as usize).min(self.curve_count() - 1);
        let mut points = vec![self.evaluate(start)];
        for index in first_index..(end.ceil() as usize).clamp(first_index + 1, self.curve_count()) {
            let (a, b) = ((start - index as f64).max(0.0), (end - index as f64).min(1.0));
            points.extend([[a, a, b], [a, b, b], [b, b, b]].map(|arguments| self.blossom(index, arguments)));
        }
        Spline(points)
    }

    /// Returns points along the spline that are about `spacing` apart, with their parameters.
    pub fn sample(&self, spacing: f64) -> Vec<(f64, Point)> {
        let mut samples = Vec::with_capacity(64);
        let mut parameter = 0.0;
        while parameter < self.curve_count() as f64 {
            let (points, t) = (&self.0[3 * parameter as usize..], parameter.fract());
            let [a, b, c] = [0, 1, 2].map(|index| points[index].interpolate(points[index + 1], t));
            let (first_point, second_point) = (a.interpolate(b, t), b.interpolate(c, t));
            samples.push((parameter, first_point.interpolate(second_point, t)));
            parameter += (spacing / (3.0 * (second_point - first_point).length())).min(0.2);
        }
        samples.push((self.curve_count() as f64, self.0[self.0.len() - 1]));
        samples
    }
}
