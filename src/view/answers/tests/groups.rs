//! The division of a sample into groups, and the level and the power of the tests of their edges.

use crate::analysis::case_paths::CasePaths;
use crate::analysis::group_comparison::GroupComparison;
use crate::analysis::group_split::{GroupDefinition, GroupSplit};
use crate::analysis::permutation_tail::{ValueCount, compute_permutation_p_value};
use crate::automaton::model::Model;
use crate::sample::options::ReadOptions;
use crate::sample::strings::Strings;
use crate::sample::table::Sample;
use crate::view::answers::tests::machines::{build_loop_model, generate_rows, wrap_rows};

fn compare_rows(model: &Model, [first, second]: [Strings; 2]) -> GroupComparison {
    let sample = wrap_rows(model, first.iter().chain(second.iter()).collect());
    let row_indices = [(0..first.len()).collect(), (first.len()..sample.rows.len()).collect()];
    let paths = CasePaths::new(model.mixture.display_automaton(), &sample.rows).unwrap();
    GroupComparison::new(
        &model.alphabet,
        &sample,
        &paths,
        &GroupSplit { names: Default::default(), row_indices },
    )
}

#[test]
fn groups_are_named_and_exclude_missing_values() {
    let text = "id,sequence,Age,Sex,Ward\n1,ab,80,f,x\n2,ab,75.0,m,y\n3,b,9,f,z\n4,a,,m,x\n5,a,NA,,y\n";
    let sample = Sample::parse(text).unwrap();
    let split_sample = |by: &str, against: Option<&str>| {
        let split =
            GroupSplit::new(&sample, &GroupDefinition { by: by.into(), against: against.map(String::from) });
        split.map(|split| (split.names.join(" | "), split.row_indices)).map_err(|error| error.code())
    };
    assert_eq!(split_sample("age >= 75", None), Ok(("Age ≥ 75 | Age < 75".into(), [vec![0, 1], vec![2]])));
    assert_eq!(split_sample("Sex", None), Ok(("Sex = f | Sex = m".into(), [vec![0, 2], vec![1, 3]])));
    assert_eq!(split_sample("Ward=x", None), Ok(("Ward = x | Ward ≠ x".into(), [vec![0, 3], vec![1, 2, 4]])));
    assert_eq!(
        split_sample("Ward=x", Some("Ward=z")),
        Ok(("Ward = x | Ward = z".into(), [vec![0, 3], vec![2]]))
    );
    for (by, against, code) in [
        ("Ward", None, "ambiguous-groups"),
        ("Wrad", None, "condition-column-not-found"),
        ("Ward=w", None, "condition-value-not-found"),
        ("Ward>3", None, "non-numeric-value"),
        ("Age>100", None, "empty-group"),
        ("Age>70", Some("Sex=f"), "overlapping-groups"),
    ] {
        assert_eq!(split_sample(by, against), Err(code));
    }
}

#[test]
fn the_permutation_tail_approximates_the_hypergeometric_tail() {
    let log_choose =
        |n: f64, k: f64| libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    for (total, marked_count, size, observed_count) in [
        (10.0, 5.0, 5.0, 5),
        (40.0, 12.0, 15.0, 8),
        (1000.0, 6.0, 30.0, 3),
        (1e5, 500.0, 2e4, 160),
        (300.0, 9.0, 150.0, 9),
    ] {
        let compute_probability = |count: f64| {
            libm::exp(
                log_choose(marked_count, count) + log_choose(total - marked_count, size - count)
                    - log_choose(total, size),
            )
        };
        let expected: f64 = (observed_count..=marked_count.min(size) as u32)
            .map(|count| 2.0 * compute_probability(count.into()))
            .sum();
        let marked_fraction = marked_count / total;
        let values = [
            ValueCount { value: 1.0 - marked_fraction, count: marked_count },
            ValueCount { value: -marked_fraction, count: total - marked_count },
        ];
        let sum = f64::from(observed_count) - marked_fraction * size;
        for p_value in [
            compute_permutation_p_value(&values, size, sum),
            compute_permutation_p_value(&values, total - size, -sum),
        ] {
            assert!((0.85..1.2).contains(&(p_value / expected)), "total={total}: {p_value} != {expected}");
        }
    }
}

#[test]
fn equal_groups_rarely_have_a_significant_edge_even_if_cases_vary() {
    // A fifth of the cases loop far more often, so a test that treats visits as independent would reject most samples.
    let (short_model, long_model) = (build_loop_model(0.2, 0.2), build_loop_model(0.9, 0.5));
    let generate_group = |size: usize, seed: u32| -> Strings {
        let mut random = crate::random::Random::new(seed, 0);
        let long_count = (0..size).filter(|_| random.next_f64() < 0.2).count();
        let parts = [
            generate_rows(&short_model, size - long_count, 2 * seed),
            generate_rows(&long_model, long_count, 2 * seed + 1),
        ];
        parts.iter().flat_map(Strings::iter).collect()
    };
    for sizes in [[80, 80], [12, 150]] {
        let has_difference = |&seed: &u32| {
            let comparison = compare_rows(
                &short_model,
                [generate_group(sizes[0], 2 * seed), generate_group(sizes[1], 2 * seed + 1)],
            );
            comparison.edges.iter().any(|edge| edge.is_significant)
        };
        assert!((0..200).filter(has_difference).count() <= 14, "sizes={sizes:?}");
    }
}

#[test]
fn only_the_state_that_differs_has_significant_edges() {
    let (first, second) = (build_loop_model(0.3, 0.8), build_loop_model(0.3, 0.2));
    let mut false_positive_count = 0;
    for seed in 0..40 {
        let comparison = compare_rows(
            &first,
            [generate_rows(&first, 100, 2 * seed), generate_rows(&second, 500, 2 * seed + 1)],
        );
        let edge = comparison.edges.iter().find(|edge| (edge.source, edge.target) == (1, Some(0))).unwrap();
        assert!(
            edge.is_significant && edge.symbols == ["c"] && (edge.difference.unwrap() - 0.42).abs() < 0.15
        );
        assert!(edge.adjusted_p_value > edge.p_value);
        false_positive_count +=
            usize::from(comparison.edges.iter().any(|edge| edge.is_significant && edge.source != 1));
    }
    assert!(false_positive_count <= 4);
}

#[test]
fn the_windows_of_one_string_are_permuted_together() {
    let text = format!("id,sequence,group\n1,{},x\n2,{},y\n", "ab".repeat(200), "ac".repeat(200));
    let options = ReadOptions { window: Some(2), ..ReadOptions::default() };
    let (sample, _) = Sample::read(text.as_bytes(), &options).unwrap();
    let model = build_loop_model(0.5, 0.5);
    let paths =
        CasePaths::new(model.mixture.display_automaton(), &sample.encode_rows(&model.alphabet)).unwrap();
    let split = GroupSplit::new(&sample, &GroupDefinition { by: "group".into(), against: None }).unwrap();
    let comparison = GroupComparison::new(&model.alphabet, &sample, &paths, &split);
    assert_eq!((comparison.sizes, comparison.test_count), ([200, 200], 0));
}
