package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// browsers gives the command that opens a local page, with a new profile and no use of the network, and prints what
// testdata/browser.js found.
var browsers = map[string]func(s study, page string) []string{
	"chromium": func(s study, page string) []string {
		args := append(line("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "+
			"--disable-component-update --disable-sync --virtual-time-budget=600000 --dump-dom"),
			"--user-data-dir="+filepath.Join(s.dir, "profile"), page)
		if os.Geteuid() == 0 { // Chromium's sandbox does not start as root
			args = append(args, "--no-sandbox")
		}
		return args
	},
	"firefox-esr": func(s study, page string) []string {
		profile := filepath.Dir(s.file("profile/user.js", firefoxPreferences))
		return append(line("--headless --offline --no-remote --profile"), profile, page)
	},
}

// Firefox cannot print a page, so the first two let the page print and then close the browser.
const firefoxPreferences = `
user_pref("browser.dom.window.dump.enabled", true);
user_pref("dom.allow_scripts_to_close_windows", true);
user_pref("dom.max_script_run_time", 0);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.topsites.contile.enabled", false);
user_pref("browser.newtabpage.activity-stream.showSponsoredTopSites", false);
user_pref("browser.newtabpage.activity-stream.feeds.system.topsites", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("app.shield.optoutstudies.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("browser.aboutwelcome.enabled", false);
`

var firefoxLog = regexp.MustCompile(`(?m)^console\..*\n(?:[ \t].*\n)*`)

// A browser that has not finished by then never will.
const browserPatience = 8 * time.Minute

// workInBrowser checks all the reports in one launch, since a browser is slow to start.
func workInBrowser(t *testing.T, browser string, reports map[string]shown) {
	program, s, pages := needTool(t, browser), newStudy(t), map[string]string{}
	for name, r := range reports {
		pages[name] = r.ok(append(r.report, "--format", "html")...)
	}
	constants, err := json.Marshal(map[string]any{"reports": pages, "markup": "<script>alert(1)</script>"})
	if err != nil {
		t.Fatal(err)
	}
	page := fmt.Sprintf(`<!DOCTYPE html><meta charset="utf-8"><body><script>const { reports, markup } = %s;`, constants)
	for _, script := range line("layout.js tools.js browser.js") {
		page += readFile(t, filepath.Join("testdata", script))
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(s.file("frames.html", page+"</script>"))}
	ctx, stop := context.WithTimeout(t.Context(), browserPatience)
	defer stop()
	cmd := exec.CommandContext(ctx, program, browsers[browser](s, address.String())...)
	// Without this variable, Firefox ignores the preference that stops it from fetching settings.
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "HOME="+s.dir, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1"), time.Minute
	printed, err := cmd.Output()
	success := fmt.Sprintf("checked %d reports and found 0 faults", len(pages))
	if err != nil || !strings.Contains(string(printed), success) {
		t.Errorf("error %v: %.8000s", err, firefoxLog.ReplaceAll(printed, nil))
	}
}

func TestAReaderCanSeeSortFilterAndSaveInABrowser(t *testing.T) {
	t.Parallel()
	for browser := range browsers {
		t.Run(browser, func(t *testing.T) {
			if browser != "chromium" && os.Getenv("CETERIS_LONG_TESTS") == "" {
				t.Skip("a second browser is among the long tests")
			}
			needTool(t, browser)
			scores := crossing("n="+upTo(6), "p="+upTo(6), "replicate="+upTo(4), "family=f,g", "strategy=a,b").scored(4)
			reports := ownReports(t)
			many := newStudy(t).add(scores, line("--condition n --condition p")...)
			reports["many"] = shown{many, line("report --baseline a")}
			workInBrowser(t, browser, reports)
		})
	}
}

func TestPublishedStudiesHaveNothingOverlappingOrCutOffInABrowser(t *testing.T) {
	t.Parallel()
	needTool(t, "chromium")
	workInBrowser(t, "chromium", publishedReports(t))
}
