// The numbers that decide how much a search reads and how much a reply shows. The weights of
// the two rankings stand beside their features, in search_rank_features.go and search_rank_chunks.go.

package main

// defaultFindBudget is enough for most answers, and costs little when it is all spent.
const defaultFindBudget = 4000

// aimFor returns the most tokens to use once anything has to be cut. It leaves a twentieth of
// the budget for the error of the estimate.
func aimFor(budget int64) int64 { return budget - (budget-1)/20 - 1 }

// keptOfHugeText returns how many tokens of a text are kept in memory if it is too large to keep
// whole. That is enough to fill any reply, with some to choose from.
func keptOfHugeText(budget int64) int64 { return 2*budget + 1000 }

// maxFailureTokens more are kept of a log that is the query, whose failures are also searched for.
const maxFailureTokens = 3000

// titleLength returns how many characters of the query a reply's opening repeats.
func titleLength(budget int64) int { return int(min(200, 40+budget/20)) }

// How a reply divides its budget.
const (
	headingTokens     = 20      // about what it takes to name a file and fence it
	notShownShare     = 1.0 / 6 // for the closing section, so that a small reply is still mostly code
	maxNotShownTokens = 180     // holds a dozen pointers and a sentence
	pointerShare      = 1.0 / 10
	maxPointers       = 12
	pointerScoreShare = 1.0 / 20 // of the lowest score that is shown: a pointer costs far less than code

	issueShare = 1.0 / 4 // for repeating the query: the reader has seen an issue already
	logShare   = 1.0 / 2 // a log's errors matter as much as the code
	diffShare  = 2.0 / 3 // a diff is what a review is about
)

// The scores of snippets. Packing takes the highest first.
const (
	namedFileScore   = 1    // a file that was asked for by its path
	locationScore    = 0.99 // the lines that the query points at
	definitionScore  = 0.98 // the definition of a name that was asked for
	guideScore       = 0.9  // with no query: the README and the map, which the categories follow
	calleeScore      = 0.7  // a function that a failed test or a change calls
	bestMatchScore   = 0.5  // the chunk that matches the query's words best; the other chunks get a share
	deletedFileScore = 0.125
	minRelatedScore  = 0.01 // a review shows nothing that scores less
	fillerScore      = 1e-6 // only fills a budget that would otherwise go unused
)

// Where the answer to a question stops. A larger budget goes on to weaker matches.
const (
	// minDensity is the probability for each token, below which a passage costs more than it is worth.
	minDensity      = 0.06 / 1000
	maxPassages     = 7
	maxAnswerTokens = 2000
	// An issue's fix is less often at its best match, so an issue's answer goes on much longer.
	issueStopScore = 1e-4
	// bestPassageBonus, times a file's probability, is added to the probability of its best passage.
	bestPassageBonus = 0.15
	// These two turn a passage's bytes into tokens, and its density into a score that compares with a file's probability.
	bytesPerToken, typicalPassageTokens = 4.3, 200
	// Below this probability the first file is wrong more often than right, and the reply says so.
	lowConfidence = 0.3
)

// How much a word of the query counts, by where it stands and by what it is.
const (
	titleWeight   = 10
	proseWeight   = 1
	codeWeight    = 0.5 // pasted code and logs hold many words by chance
	formWeight    = 0.1 // the headings of an issue form say nothing of the task
	partShare     = 0.5 // for a word that is seen only as part of an identifier
	compoundShare = 0.4 // for the one word that two words in a row would make
	pairShare     = 0.4 // for two words in a row, on top of the words themselves
)

// A candidateQuota says how many files of each group are read and ranked in full. The scan's
// counts are too rough to rank by, and reading every file again is too slow.
type candidateQuota struct{ changed, mentioned, source, tests, other int }

var (
	fullQuota = candidateQuota{changed: 200, mentioned: 40, source: 24, tests: 4, other: 4}
	// The answer to a short question stops after a few files, so half as many candidates do as well.
	shortQuota = candidateQuota{changed: 100, mentioned: 20, source: 12, tests: 2, other: 2}
)

// What counts as a match of a file.
const (
	maxDefiningFiles    = 2    // a name that more files define does not point at any of them
	weakScoreShare      = 0.15 // a file barely matches if it has less than this share of the best score,
	weakProbability     = 0.01 // and less than this probability
	certainPathShare    = 0.3  // a path in the query that fits more than three files gives none of them its lines
	importanceSampleMax = 5_000_000
)

// How much an exact answer shows at the default budget. A larger budget multiplies the counts.
const (
	maxDefinitionsShown = 3
	maxUsesInSource     = 40 // about a screen of ripgrep's output
	maxUsesOfOnePart    = 8  // of several queries, which mostly ask for definitions
	maxPossibleUses     = 4  // of a common method, through a variable whose type may be any
	maxUsesElsewhere    = 4  // enough to show that tests or docs have the name too
	maxFilesOfOneName   = 12
	maxEntriesOfOneName = 1000 // among which those files are chosen
	maxFilesToOutline   = 60   // that are read to look for a name's definition
	maxPhraseLines      = 8    // words without quotes that stand on more lines are a question
)

// When a plain word in a query is taken for a word of a question, and not for a name.
const (
	maxFilesDefiningAWord = 3  // a word that more files define is too common to be what is asked for
	largeClassLines       = 60 // a larger class is the question's subject, and not its answer
)

// How many lines are shown around what was found.
const (
	maxWholeLines      = 150 // a longer definition is not shown whole for a name or a location
	classOpeningLines  = 30  // of a class that is longer than that
	maxContextLines    = 60  // of the function around a line that merely matches
	maxChangedLines    = 100 // of a function that a diff changes or a failure calls
	maxCalleeLines     = 25  // of a longer function that is only called, the signature is enough
	locationMargin     = 12  // around a location in no definition, or in a long one
	textMargin         = 3   // the same around a line that has a quoted text
	maxListedLineBytes = 240
	maxNameLength      = 160 // a longer name is no identifier
)

// How an overview divides its budget.
const (
	// An overview loads many files and shows little of each, so it cuts any file of more than this many budgets.
	maxOverviewFileBudgets = 4

	minReadmeTokens = 600
	readmeShare     = 1.0 / 16 // unless the whole tree leaves more
	guidesShare     = 1.0 / 5  // for the README and agents' instructions together
	mapShare        = 3.0 / 4  // knowing that a file exists is worth more than seeing a few in full
	// A category after the source is begun only if this share of the budget is left.
	minCategoryShare = 1.0 / 10
	// A manifest says what a project is built with, so it leads the source unless it is larger than this.
	maxManifestShare = 1.0 / 20
)

// minFillShare is the share of the budget below which a plan with no query keeps no more files. The
// scraps that would still fit are worth little, and each costs a pattern.
const minFillShare = 1.0 / 50

// maxCompletionShare is how large the rest of a directory may be, beside its kept files, for a plan to keep it too.
const maxCompletionShare = 1.0 / 3

// shareOf returns a share of some tokens, rounded down.
func shareOf(tokens int64, share float64) int64 { return int64(float64(tokens)*share + 1e-9) }
