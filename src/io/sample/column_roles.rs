//! Detects the role of each column of a table from its name.

// Each constant lists normalised names, separated by spaces, in order of preference.
pub const CASE_NAMES: &str = "caseconceptname caseid case casenumber casename traceid sessionid session sequenceid \
                              seqid blockid instanceid processinstance processinstanceid requestid trace id";
pub const ACTIVITY_NAMES: &str = "conceptname activity activityname symb symbol eventname eventtype event action \
                                  task taskname operation activityid eventid token";
const TIME_NAMES: &str = "timetimestamp completetimestamp timestamp datetime eventtime time ts endtimestamp \
                          endtime completetime starttimestamp starttime createdat date";
pub const SEQUENCE_NAMES: &str = "sequence sequences string strings seq trace traces eventsequence events symbols \
                              tokens activities word words variant";
const COUNT_NAMES: &str = "count counts frequency freq occurrences n";
const LABEL_NAMES: &str = "label caselabel labels class anomaly isanomaly anomalous";
const LIFECYCLE_NAMES: &str = "lifecycletransition lifecycle";

// A column with one of the following names has its role only if its values fit that role.
pub const POSSIBLE_CASE_NAMES: &str = "user username visitor customer client patient subject participant person student \
                                       animal individual player ticket incident claim order conversation device pid \
                                       fall fallnummer vorgang cas caso dossier";
pub const POSSIBLE_ACTIVITY_NAMES: &str = "eventtemplate behavior behaviour state page pagepath pagename url screen \
                                           channel command syscall syllable stage status step item code category \
                                           aktivität ereignis activité actividad atividade activiteit";
pub const POSSIBLE_SEQUENCE_NAMES: &str =
    "path paths journey pattern route variants sentence song text features name";
pub const POSSIBLE_COUNT_NAMES: &str = "cases casecount traces tracecount instances absolutefrequency occurrence cnt \
                                        multiplicity conversions sessions users visits weight weights support tally total \
                                        anzahl häufigkeit fälle effectif fréquence aantal \
                                        frecuencia cantidad casos";
/// The roles that FlexFringe accepts before a column's name, as in `symb:activity`.
const FLEXFRINGE_ROLES: [&str; 6] = ["id", "symb", "type", "eval", "attr", "tattr"];

/// Converts `name` to lower case, and removes everything except letters and digits.
pub fn normalize_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Returns the normalised name by which the role of the column `name` is detected.
pub fn compute_role_key(name: &str) -> String {
    let role = name.split_once(':').and_then(|(prefix, _)| prefix.split('/').next());
    normalize_name(
        role.filter(|role| FLEXFRINGE_ROLES.contains(&&*role.to_ascii_lowercase())).unwrap_or(name),
    )
}

/// Whether `key` is one of the space-separated `names`.
pub fn is_listed(key: &str, names: &str) -> bool {
    names.split(' ').any(|name| name == key)
}

/// Yields the indices of the `keys` that are among the space-separated `names`, in the order of those names.
pub fn find_listed<'a>(keys: &'a [String], names: &'a str) -> impl Iterator<Item = usize> + 'a {
    names.split(' ').filter_map(|name| keys.iter().position(|key| key == name))
}

/// Whether `name` ends in "id" as a separate word.
pub fn has_id_suffix(name: &str) -> bool {
    ["_id", " id", ".id", "-id", "Id", "ID"].iter().any(|suffix| name.trim_end().ends_with(suffix))
}

/// Whether `name` is typical of a column, although it does not determine the column's role.
pub fn is_common_name(name: &str) -> bool {
    let lists = [POSSIBLE_CASE_NAMES, POSSIBLE_ACTIVITY_NAMES, POSSIBLE_SEQUENCE_NAMES, POSSIBLE_COUNT_NAMES];
    let key = normalize_name(name);
    lists.iter().any(|names| is_listed(&key, names) || is_listed(key.trim_end_matches('s'), names))
        || is_compound_count_name(name)
}

/// Whether `name` is like "Number of cases" or "session_count", and does not count the symbols of a sequence.
pub fn is_compound_count_name(name: &str) -> bool {
    let (key, name) = (normalize_name(name), name.to_lowercase());
    let is_compound = ["numberof", "nbde", "nombrede"].iter().any(|prefix| key.starts_with(prefix))
        || ["count", "freq", "frequency", "cases", "occurrences"].iter().any(|suffix| key.ends_with(suffix))
        || ["# of ", "#cases", "n_", "no. ", "no of ", "num_", "num ", "total_", "total "]
            .iter()
            .any(|prefix| name.starts_with(prefix));
    let excluded_words =
        ["event", "word", "token", "activit", "symbol", "step", "state", "char", "account", "discount"];
    is_compound && !excluded_words.iter().any(|word| key.contains(word))
}

/// The index of the column that has each role.
#[derive(Clone, Copy)]
pub struct ColumnRoles {
    pub case: Option<usize>,
    pub activity: Option<usize>,
    pub time: Option<usize>,
    pub sequence: Option<usize>,
    pub count: Option<usize>,
    pub label: Option<usize>,
    pub lifecycle: Option<usize>,
}

impl ColumnRoles {
    pub fn detect(header: &[String]) -> ColumnRoles {
        let keys: Vec<String> = header.iter().map(|name| compute_role_key(name)).collect();
        let find_by_name = |names| find_listed(&keys, names).next();
        let find_unique = |predicate: &dyn Fn(usize) -> bool| {
            let mut matches = (0..keys.len()).filter(|&column| !keys[column].is_empty() && predicate(column));
            matches.next().filter(|_| matches.next().is_none())
        };
        let (count, label) = (find_by_name(COUNT_NAMES), find_by_name(LABEL_NAMES));
        let time = find_by_name(TIME_NAMES)
            .or_else(|| keys.iter().position(|key| key.contains("timestamp") || key.contains("datetime")));
        let activity = find_by_name(ACTIVITY_NAMES);
        let is_id = |column: usize| Some(column) != activity && has_id_suffix(&header[column]);
        let case = find_by_name(CASE_NAMES).or_else(|| find_unique(&is_id));
        // In a table with counts or labels, the only column without a role contains the sequences.
        let find_remaining_column =
            || count.or(label).and(find_unique(&|column| ![count, label, case].contains(&Some(column))));
        ColumnRoles {
            case,
            activity,
            time,
            sequence: find_by_name(SEQUENCE_NAMES).or_else(find_remaining_column),
            count,
            label,
            lifecycle: find_by_name(LIFECYCLE_NAMES),
        }
    }

    /// Whether each row is an event rather than a whole sequence.
    pub fn is_event_table(&self) -> bool {
        self.activity.is_some() && (self.case.is_some() || self.sequence.is_none())
    }

    /// The number of distinct columns with a role other than `lifecycle`.
    pub fn recognized_column_count(&self) -> usize {
        let mut columns = vec![self.case, self.activity, self.time, self.sequence, self.count, self.label];
        columns.sort_unstable();
        columns.dedup();
        columns.iter().flatten().count()
    }
}
