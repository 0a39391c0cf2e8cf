// Each table by its name. Rows are copied in by position, so the order of columns matters.

// name: KbFormat
CREATE NODE TABLE KbFormat(version INT64 PRIMARY KEY)

// name: Template
CREATE NODE TABLE Template(text STRING PRIMARY KEY, predicate STRING, arity INT64)

// name: Argument
CREATE NODE TABLE Argument(text STRING PRIMARY KEY)

// name: RuleBase
CREATE NODE TABLE RuleBase(
    version INT64 PRIMARY KEY, name STRING, method STRING, parameters STRING,
    format_version INT64, rules INT64)

// name: ENTAILS
CREATE REL TABLE ENTAILS(
    FROM Template TO Template, swapped BOOL, score DOUBLE, confidence DOUBLE, types STRING,
    rank INT64, base STRING, version INT64)

// name: VERDICT
CREATE REL TABLE VERDICT(FROM Template TO Template, accepted BOOL, swapped BOOL)

// name: FILLS
CREATE REL TABLE FILLS(
    FROM Argument TO Template, variable STRING, count INT64, pmi DOUBLE, base STRING, version INT64)

// name: COUNTS
CREATE REL TABLE COUNTS(FROM RuleBase TO Template, count INT64)

// name: Document
CREATE NODE TABLE Document(id STRING PRIMARY KEY)

// name: Event
CREATE NODE TABLE Event(
    id STRING PRIMARY KEY, name STRING, sentence STRING, trigger STRING, start_char INT64,
    end_char INT64, confidence DOUBLE, negated BOOL, uncertain BOOL, cue STRING)

// name: Mention
CREATE NODE TABLE Mention(
    id STRING PRIMARY KEY, role STRING, text STRING, resolved STRING, start_char INT64,
    end_char INT64, head INT64, confidence DOUBLE, borrowed BOOL, chain STRING[])

// name: FOUND_IN
CREATE REL TABLE FOUND_IN(FROM Event TO Document)

// name: HAS_ARGUMENT
CREATE REL TABLE HAS_ARGUMENT(FROM Event TO Mention)

// name: MATCHED
CREATE REL TABLE MATCHED(FROM Mention TO Template)
