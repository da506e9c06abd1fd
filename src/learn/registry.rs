//! The list of all learners.

use crate::error::Result;
use crate::error::learn::LearnError;
use crate::learn::core::learner::Learner;

/// Every learner, in menu order. The first one is the default.
pub(crate) static LEARNERS: &[&Learner] = &[
    &crate::learn::auto::learner::LEARNER,
    &crate::learn::compact::learner::LEARNER,
    &crate::learn::merge::criteria::bayes::LEARNER,
    &crate::learn::merge::criteria::alergia::LEARNER,
    &crate::learn::merge::criteria::dsai::LEARNER,
    &crate::learn::merge::criteria::mdi::LEARNER,
    &crate::learn::merge::criteria::generalised::LEARNER,
    &crate::learn::merge::criteria::likelihood_ratio::LEARNER,
    &crate::learn::merge::criteria::aic::LEARNER,
    &crate::learn::ngram::variable::EVGRAM,
    &crate::learn::ngram::variable::CVGRAM,
    &crate::learn::ngram::fixed::LEARNER,
    &crate::learn::merge::given_structure::LEARNER,
    &crate::learn::gibbs::learner::LEARNER,
    &crate::learn::baum_welch::learner::LEARNER,
];

/// Returns the learner called `name`, or an error that lists the valid names.
pub(crate) fn find_learner(name: &str) -> Result<&'static Learner> {
    LEARNERS.iter().copied().find(|learner| learner.name == name).ok_or_else(|| {
        let valid_names = LEARNERS.iter().map(|learner| learner.name.into()).collect();
        LearnError::UnknownLearner { name: name.into(), valid_names }.into()
    })
}
