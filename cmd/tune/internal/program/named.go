package program

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/internal/xslices"
)

// NewWatch watches a program's files, but for the database. Closing that would drop this process's locks on it.
func NewWatch(p Program, params []bayesopt.Spec, salt, database string) *filewatch.Watch {
	databaseInfo, _ := os.Stat(database)
	files := slices.DeleteFunc(p.namedFiles(params), func(file filewatch.File) bool {
		info, err := os.Stat(file.Path)
		return err == nil && os.SameFile(info, databaseInfo)
	})
	own := []string{filepath.Dir(p.Folder), p.path(locksFolder)}
	if databaseInfo != nil {
		absolute, _ := filepath.Abs(database) // it was found
		own = append(own, absolute)
	}
	return filewatch.New(files, filewatch.Options{Dir: p.Dir, CacheFolder: p.Folder, Salt: salt, Own: own})
}

const (
	// mostSpellings bounds the names that one text gives, with its choices filled in.
	mostSpellings = bayesopt.MaxChoices
	// separators end a path within a word, as in --config=a.yaml, @options, a,b or a shell's script.
	separators = " \t\n=,:;|&<>()'\"`@"
)

// namedFiles lists what the words of the commands may name: each word, each part of one, and the program itself.
func (p Program) namedFiles(params []bayesopt.Spec) []filewatch.File {
	files := map[string]filewatch.File{}
	params = p.withWorkload(params)
	roles := p.roles(params)
	for _, step := range p.steps() {
		named := p.stepSpellings(step.Words, params)
		if len(p.Workloads) > 0 { // however it reaches the program
			named = append(named, braced(workloadName))
		}
		spelled := p.spelledFiles(named, params)
		for _, file := range slices.Concat(spelled, p.filesOnPath(step.Words[0], params)) {
			file.Role = roles[file.Name]
			files[file.Name] = file
		}
	}
	byName := func(a, b filewatch.File) int { return strings.Compare(a.Name, b.Name) }
	return slices.SortedFunc(maps.Values(files), byName)
}

// stepSpellings adds to the spellings of a step's words those from where its script goes, and the files that its
// programs are known to read.
func (p Program) stepSpellings(words []string, params []bayesopt.Spec) (all []string) {
	for _, call := range shell.Calls(words) {
		named := slices.Concat(call.Words, call.Reads, call.Writes, call.Scripts())
		for _, spelling := range spellings(named, params) {
			all = append(all, call.Path(spelling))
		}
		all = append(all, p.makefiles(call)...)
	}
	return xslices.Union(all)
}

// makefiles ends with the one that a call of make reads. Those before it are missing, which may be a change.
func (p Program) makefiles(call shell.Call) []string {
	names := call.Makefiles()
	for i, name := range names {
		if _, err := os.Stat(p.path(name)); err == nil {
			return names[:i+1]
		}
	}
	return names
}

func (p Program) spelledFiles(spellings []string, params []bayesopt.Spec) (files []filewatch.File) {
	for _, spelling := range spellings {
		for _, name := range p.choices(spelling, params) {
			path := p.path(name)
			if !isSystemFile(path) && !p.ignores(path) {
				files = append(files, filewatch.File{Name: p.shortName(path), Path: path, Spelling: spelling})
			}
		}
	}
	return files
}

// filesOnPath lists the programs that the first word of a step can have looked up.
func (p Program) filesOnPath(word string, params []bayesopt.Spec) (files []filewatch.File) {
	spelling := word + filewatch.OnThePath
	for _, name := range p.choices(word, params) {
		if filepath.Base(name) == name && !p.ignores(name) {
			file := filewatch.File{Name: name + filewatch.OnThePath, Path: p.lookUp(name), Spelling: spelling}
			files = append(files, file)
		}
	}
	return files
}

// spellings lists the words, and those parts of them that could be a path.
func spellings(words []string, params []bayesopt.Spec) (all []string) {
	for _, word := range words {
		_, value, _ := strings.Cut(word, "=")
		all = append(all, word, value)
		all = append(all, strings.FieldsFunc(word, isSeparator)...)
		all = append(all, shell.Quotations(word)...)
	}
	if slices.Contains(all, braced(allArgs)) {
		for _, spec := range params {
			all = append(all, braced(spec.Name))
		}
	}
	return slices.DeleteFunc(all, func(s string) bool { return s == "" })
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// choices fills in each combination of the choices that a text holds. A text with any other placeholder names
// no file that the trials share.
func (p Program) choices(spelling string, params []bayesopt.Spec) []string {
	points := []bayesopt.Point{{}}
	for _, name := range xslices.Union(bracedNames(spelling)) {
		if !isPlaceholder(name, params) {
			continue
		}
		spec, _ := bayesopt.Definition{Params: params}.Param(name)
		var grown []bayesopt.Point
		for _, value := range spec.Levels() {
			for _, point := range points[:min(len(points), mostSpellings-len(grown))] {
				point = maps.Clone(point)
				point[name] = value
				grown = append(grown, point)
			}
		}
		points = grown
	}
	var names []string
	for _, point := range points {
		if name, _ := p.newExpander(params, point).text(spelling); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// lookUp finds a program as a trial would.
func (p Program) lookUp(program string) string {
	job := launch.Job{Dir: p.Dir}
	if path, set := p.Env["PATH"]; set {
		filled, _ := p.newExpander(nil, nil).text(path)
		job.Env = []string{"PATH=" + filled}
	}
	path, _ := job.LookPath(program) // one that is missing is reported when a trial starts
	return path
}
