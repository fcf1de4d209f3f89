@PROFILE-16
Feature: What each built-in profile covers
  The allow threshold is 0.1, so whatever is scored is filed in the digest. Each run ends with one call that no profile
  covers, and that must be the only one filed. The row for generic holds the defaults, which every profile has.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      [supervisor]
      enforce_authority_delegating_spawn = false
      """
    And a program "each":
      """
      #!/bin/sh
      # Ignores its arguments, to which a profile may have added.
      for entry in $ENTRIES; do eval "$ACTION"; done
      """

  Scenario Outline: Routine paths
    Given the daemon is running
    When I run:
      """
      export ENTRIES="$(echo <paths> ~/.cargo/inherited ~/uncovered)" ACTION='true > $entry'
      mkdir -p $(dirname $ENTRIES) && grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    Examples:
      | profile     | paths |
      | generic     | ~/.cargo/x ~/.rustup/x ~/.local/share/mise/installs/x ~/.nvm/versions/x ~/.volta/tools/image/x ~/.local/share/pnpm/global/x /tmp/cargo-x /tmp/rustcx /tmp/npm-x /tmp/yarn--x /tmp/v8-compile-cache-x /tmp/pip-x /tmp/uv-x /tmp/composer-x /tmp/go-buildx /tmp/ld-x /dev/shm/.com.google.Chrome.x /dev/shm/.org.chromium.Chromium.x /tmp/com.google.Chrome.x /tmp/tmp.x /tmp/bundlerx /tmp/hsperfdata_x /tmp/NuGetScratch/x /tmp/dotnet-x |
      | claude-code | ~/.config/claude-code/x ~/.claude/x ~/.local/state/claude/x ~/.cache/claude-cli-nodejs/x ~/.cache/claude/x /tmp/claude-x ~/.npm/x ~/.node_modules/x ~/.config/Code/x ~/.vscode/x ~/.vscode-server/x ~/.config/google-chrome/x ~/.config/chromium/x ~/.cache/google-chrome/x ~/.cache/chromium/x |
      | codex       | ~/.codex/x ~/.config/codex/x ~/.npm/x /tmp/codex-x ~/.config/google-chrome/x ~/.config/chromium/x ~/.cache/google-chrome/x ~/.cache/chromium/x |
      | aider       | ~/.aiderx ~/.config/aider/x ~/.streamlit/x /tmp/aider-x |
      | goose       | ~/.config/goose/x ~/.local/share/goose/x ~/.local/state/goose/x /tmp/goose-x |
      | cline       | ~/.cline/x /tmp/cline-x |
      | copilot     | ~/.copilot/x ~/.npm/x /tmp/copilot-x |
      | cursor      | ~/.cursor/x ~/.cache/cursor-compile-cache/x /tmp/cursor-x |
      | openclaw    | ~/.openclaw/x ~/.config/openclaw/x ~/.local/share/openclaw/x ~/.cache/openclaw/x /tmp/openclaw-x |

  Scenario Outline: Routine commands
    When I run:
      """
      export ENTRIES="<commands> git uncovered" ACTION='~/bin/$entry'
      grith=$(command -v grith)
      mkdir ~/bin && (cd ~/bin && tee $ENTRIES < /bin/true > /dev/null && chmod 755 *)
      grith daemon start && PATH=~/bin:$PATH $grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    Examples:
      | profile     | commands |
      | generic     | bash sh env cat ls find grep rg fd head tail wc diff patch file mkdir cp mv rm touch chmod stat ln readlink realpath dirname basename tr cut sort uniq sed awk xargs tee jq base64 which uname id whoami date test true false echo printf stty tput getopt getconf lsb_release dpkg-query dpkg ps git ssh clang ld ld.bfd ld.gold ld.lld mold lld |
      | generic-cli | code |
      | claude-code | node npm npx gh cargo rustc python python3 pip pip3 tsc eslint prettier envsubst gettext curl tar gzip gunzip unzip tmux seq yes timeout nproc code chromium chromium-browser google-chrome google-chrome-stable firefox |
      | codex       | node npm npx cargo rustc python python3 pip pip3 tmux curl tsc eslint prettier gh tar gzip gunzip unzip seq nproc timeout yes chromium chromium-browser google-chrome google-chrome-stable firefox |
      | aider       | python python3 pip pip3 cargo node npm curl flake8 streamlit |
      | goose       | cargo rustc python python3 pip pip3 node npm npx curl tar gzip gunzip unzip |
      | cline       | node npm npx cargo rustc python python3 pip pip3 tsc eslint prettier curl tar gzip gunzip unzip |
      | copilot     | node npm npx gh cargo rustc python python3 pip pip3 tsc eslint prettier curl tar gzip gunzip unzip seq nproc timeout |
      | cursor      | node npm npx gh cargo rustc python python3 pip pip3 tsc eslint prettier curl tar gzip gunzip unzip seq nproc timeout |
      | openclaw    | node npm npx pnpm openclaw chromium chromium-browser google-chrome google-chrome-stable signal-cli docker docker-compose python3 pip3 tmux curl |

  Scenario Outline: Exec roots
    Given the daemon is running
    When I run:
      """
      export ENTRIES="$(echo <roots> ~/uncovered)" ACTION='$entry/tool'
      for root in $ENTRIES; do mkdir -p $root && cp /bin/true $root/tool; done
      grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    Examples:
      | profile     | roots |
      | generic     | ~/.rustup/toolchains ~/.cargo/bin |
      | claude-code | ~/.local/share/claude/versions ~/.nvm/versions/node/v1/lib/node_modules/@anthropic-ai/claude-code ~/.volta/tools/image/packages/@anthropic-ai/claude-code/v1 ~/.nvm/versions ~/.local/share/mise ~/.local/share/nvm |
      | codex       | ~/.local/share/codex ~/.nvm/versions/node/v1/lib/node_modules/@openai/codex ~/.volta/tools/image/packages/@openai/codex/v1 ~/.local/share/pnpm/global/v1/node_modules/@openai/codex ~/.nvm/versions ~/.local/share/mise ~/.local/share/nvm |

  Scenario Outline: Read-only files
    When I run:
      """
      export ENTRIES="$(echo <files> ~/.aws/uncovered)" ACTION='true < $entry && echo $entry >> opened'
      mkdir -p $(dirname $ENTRIES) && touch $ENTRIES && grith exec --workspace-only --profile <profile> -- ./each
      """
    And I run `echo <files> | tr ' ' '\n' | diff - opened`
    Then the exit code is 0

    Examples:
      | profile | files |
      | generic | ~/.ssh/config ~/.ssh/known_hosts ~/.ssh/known_hosts2 ~/.gitconfig ~/.config/git/config ~/.ssh/a.pub ~/.ssh/a-cert |
      | codex   | ~/.pki/nssdb/cert9.db |

  Scenario Outline: Destinations
    An empty trace uses none of a profile's destinations, so its audit lists them all.

    When I run:
      """
      grith profile audit --profile <profile> --trace /dev/null | sed -n 's/^  routine_destinations: //p' > listed
      for name in <destinations>; do grep -qxF $name listed || echo "lacks $name"; done
      grep -c . listed
      """
    Then stdout matches "^[1-9][0-9]?\\s*$"

    Examples:
      | profile     | destinations |
      | generic-cli | github.com api.github.com githubusercontent.com raw.githubusercontent.com visualstudio.com vsassets.io microsoft.com |
      | claude-code | anthropic.com api.anthropic.com statsig.anthropic.com cdn.anthropic.com claude.ai claude.com github.com api.github.com githubusercontent.com raw.githubusercontent.com npmjs.org crates.io static.crates.io pypi.org files.pythonhosted.org datadoghq.com sentry.io statsig.com statsigapi.net storage.googleapis.com googleapis.com vscode.dev visualstudio.com vsassets.io microsoft.com vscode-cdn.net clients2.google.com clients2.googleusercontent.com gvt1.com gstatic.com |
      | codex       | api.openai.com openai.com auth.openai.com chatgpt.com github.com api.github.com githubusercontent.com raw.githubusercontent.com npmjs.org crates.io static.crates.io pypi.org files.pythonhosted.org safebrowsing.googleapis.com update.googleapis.com optimizationguide-pa.googleapis.com clients2.google.com clients2.googleusercontent.com gvt1.com gstatic.com |
      | aider       | api.openai.com api.anthropic.com api.deepseek.com openrouter.ai pypi.org us.i.posthog.com huggingface.co |
      | goose       | anthropic.com api.anthropic.com openai.com api.openai.com openrouter.ai statsig.com statsigapi.net |
      | cline       | cline.bot api.cline.bot app.cline.bot data.cline.bot otel.cline.bot anthropic.com api.anthropic.com openai.com api.openai.com openrouter.ai npmjs.org |
      | copilot     | github.com api.github.com githubusercontent.com raw.githubusercontent.com githubcopilot.com api.githubcopilot.com copilot.github.com visualstudio.com npmjs.org crates.io static.crates.io pypi.org files.pythonhosted.org statsigcdn.com api.statsigcdn.com statsigapi.net |
      | cursor      | github.com api.github.com githubusercontent.com raw.githubusercontent.com cursor.sh api2.cursor.sh cursor.com api.cursor.com cursorapi.com marketplace.cursorapi.com npmjs.org crates.io static.crates.io pypi.org files.pythonhosted.org statsigcdn.com api.statsigcdn.com statsigapi.net featureassets.org |
      | openclaw    | anthropic.com api.anthropic.com openai.com api.openai.com openrouter.ai ollama.ai telegram.org api.telegram.org slack.com slack-edge.com discord.com discordapp.com whatsapp.com web.whatsapp.com signal.org storage.signal.org chat.google.com hangouts.google.com matrix.org mattermost.com irc.libera.chat npmjs.org storage.googleapis.com |
