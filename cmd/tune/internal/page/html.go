// Package page makes the report: one HTML file that holds its data, its style and its script.
//
// Go decides what is true, and the script only shows it. script/data.d.ts describes what passes between them.
package page

import (
	"crypto/rand"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"io/fs"
	"iter"
	"path"
	"strings"
	"sync"
)

//go:embed page.html style/*.css script/*.js
var assets embed.FS

// A block is JSON in the page, which the script parses when it needs it.
type block struct {
	ID   string
	JSON template.JS
}

func newBlock(id string, value any) (block, error) {
	encoded, err := json.Marshal(value) // which escapes every <, so no text can end the block
	return block{ID: id, JSON: template.JS(encoded)}, err
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(assets, "page.html"))
})

func writeHTML(to io.Writer, title string, blocks []block) error {
	return pageTemplate().Execute(to, struct {
		Title, Nonce string
		Style        template.CSS
		ImportMap    template.HTML
		Blocks       []block
	}{Title: title, Nonce: rand.Text(), Style: style(), ImportMap: importMap(), Blocks: blocks})
}

// style joins the style sheets, in the order of their names.
func style() template.CSS {
	var sheets []byte
	for _, content := range assetsLike("style/*.css") {
		sheets = append(sheets, content...)
	}
	return template.CSS(sheets)
}

// importMap gives each module of the script a URL that holds its text. So the modules need no bundler.
func importMap() template.HTML {
	imports := map[string]string{}
	for name, content := range assetsLike("script/*.js") {
		module := "#" + strings.TrimSuffix(path.Base(name), ".js")
		imports[module] = "data:text/javascript;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(content)
	}
	encoded, _ := json.Marshal(map[string]map[string]string{"imports": imports}) // it has only text
	return template.HTML(encoded)
}

func assetsLike(pattern string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		names, _ := fs.Glob(assets, pattern) // they are embedded, so neither call can fail
		for _, name := range names {
			content, _ := assets.ReadFile(name)
			if !yield(name, content) {
				return
			}
		}
	}
}
