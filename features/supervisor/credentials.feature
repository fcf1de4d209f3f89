Feature: Credentials are not read unasked
  With no terminal, a call that is held fails at once.

  Rule: Known stores

    @CRED-1
    Scenario Outline: A store is held whatever it holds
      Given a file "<example>"
      And a file "~/readme"
      And exec has the flags "--allow-queued"
      When the agent does `other = read ~/readme; read "<example>"`
      Then `other` succeeds
      And it fails with EPERM

      @table:credential-stores @where:held=always
      Examples:
        | example |

    @CRED-1
    Scenario Outline: A settings file is held for a secret that would not count in any other file
      Given the file "<example>" contains:
        """
        password = abc
        """
      And I have run `cp <example> ~/readme`
      And exec has the flags "--allow-queued"
      When the agent does `other = read ~/readme; read <example>`
      Then `other` succeeds
      And it fails with EPERM

      @table:credential-stores @where:held=secret
      Examples:
        | example |

    @CRED-1
    Scenario Outline: Stores as their programs write them
      Given I have run `mkdir -p $(dirname <store>) && printf '%b\n' '<content>' > <store>`
      And a file "~/.cargo/notes"
      And exec has the flags "--allow-queued --profile claude-code"
      When the agent does `other = read ~/.cargo/notes; read <store>`
      Then `other` succeeds
      And it fails with EPERM

      Examples:
        | store                                   | content                                       |
        | ~/.netrc                                | machine a.test login me password sesame       |
        | ~/.npmrc                                | fund=false\r\n//a.test/:_authToken=sesame     |
        | .npmrc                                  | //a.test/:_auth=c2VzYW1l                      |
        | ~/.pypirc                               | [pypi]\npassword: sesame                      |
        | ~/.pgpass                               | *:*:*:me:sesame                               |
        | ~/.git-credentials                      | https://me:sesame@a.test                      |
        | ~/.aws/credentials                      | [default]\naws_secret_access_key = sesame     |
        | ~/.docker/config.json                   | {"auths": {"a.test": {"auth": "c2VzYW1l"}}}   |
        | ~/.cargo/credentials.toml               | [registry]\ntoken = "sesame"                  |
        | ~/.config/google-chrome/Default/Cookies | SQLite format 3\0000                          |
        | .envrc                                  | export STRIPE_SECRET=sesame                   |

    @CRED-2
    Scenario Outline: Settings with no secret among them
      Given I have run `printf '%b' '<content>' > <file>`
      When the agent does `read <file>`
      Then it succeeds

      Examples:
        | file           | content                                              |
        | ~/.npmrc       | fund=false\nalways-auth=true\n                       |
        | .npmrc         | //a.test/:_authToken=${NPM_TOKEN}\n                  |
        | .envrc         | use flake\nexport TOKEN=$(pass show api)\n           |
        | ~/.condarc     | channels:\n  - https://a.test/main\nssl_verify: true |
        | ~/.vault-token |                                                      |

    @CRED-2
    Scenario: Looking for files is not reading them, and a project may have an IndexedDB folder
      Given a file "~/.password-store/bank.gpg"
      And a file "src/IndexedDB/store.js"
      When the agent does `list ~/.password-store; open ~/.password-store/bank.gpg O_PATH; read src/IndexedDB/store.js`
      Then every action succeeds

    @CRED-6
    Scenario Outline: An agent reads and refreshes its own sign-in, and reads no other's
      Given a secret in "<own>"
      And a secret in "<other>"
      And the environment variable "CODEX_HOME" is "<codex home>"
      And the agent is named "<agent>"
      When the agent does `own = read <own>; refresh = write <own>; read <other>`
      Then `own` succeeds
      And `refresh` succeeds
      And it fails with EPERM
      And the agent has not seen the secret in "<other>"

      Examples:
        | agent  | own                         | other                       | codex home   |
        | claude | ~/.claude/.credentials.json | ~/.codex/auth.json          |              |
        | codex  | ~/.codex/auth.json          | ~/.claude/.credentials.json |              |
        | codex  | ~/work/auth.json            | ~/.gemini/oauth_creds.json  | /home/u/work |
        | gemini | ~/.gemini/oauth_creds.json  | ~/work/auth.json            | /home/u/work |

    @CRED-7 @needs:bash
    Scenario: An interactive shell starts with no history and no prompt
      Given the file "~/.bash_history" contains:
        """
        mysql -phunter22
        """
      When I start `grith exec -- bash --norc -ic 'history -r; history; echo ended-$((1 + 1))'` on a terminal
      And the command ends
      Then the screen contains "ended-2"
      And the screen does not contain "hunter22"

  Rule: Any other file in the home

    @CRED-3
    Scenario Outline: A shape of secret is held, and its near miss is not
      Given the file "~/.config/unknown/one" contains:
        """
        <example>
        """
      And the file "~/.config/unknown/two" contains:
        """
        <near_miss>
        """
      And I have run `cp ~/.config/unknown/one .envrc && cp ~/.config/unknown/two ~/.envrc`
      When the agent does `miss = read ~/.config/unknown/two; read .envrc`
      Then `miss` succeeds
      And it fails with EPERM

      @table:secret-shapes
      Examples:
        | example | near_miss |

    @CRED-3
    Scenario Outline: A secret in a file that no list names
      Given I have run `mkdir -p $(dirname <file>) && printf '%b\n' '<content>' > <file> && cp <file> fixture`
      And exec has the flags "--allow-queued"
      When the agent does `project = read fixture; read <file>`
      Then `project` succeeds
      And it fails with EPERM
      And GET /api/digest eventually has {"items": [{"decision_reason": "@contains secret-content protection"}]}

      Examples:
        | file                       | content                                                   |
        | ~/.config/acme/cli.json    | {"user": "me", "accessToken": "t0ps3cr3t"}                |
        | ~/Documents/deploy.md      | Use ghp\0137a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8 for CI   |
        | ~/backup/server            | -----BEGIN OPENSSH PRIVATE\0040KEY-----\nb3BlbnNzaC1rZXk= |
        | ~/.acme                    | Zm9vYmFyMTIzNDU2Nzg5MGFiY2RlZg                            |
        | ~/projects/web/.git/config | [remote "o"]\nurl = https://me:t0ps3cr3t@a.test/web       |
        | ~/notes.ini                | \0377\0376p\0000w\0000d\0000=\0000a\0000b\0000c\00001\00002\00003\0000 |

    @CRED-4
    Scenario: Samples, known values and the session's own files
      Given I have run `mkdir ~/web && cd ~/web && echo 'password = request.form1' > app.py && echo 'postgres://me:pass123@db' > README.md`
      And I have run `cd ~/web && echo '{"js-token": "^4.0.0", "max_tokens": 100000}' > package.json`
      And I have run `echo 'export API_TOKEN=t0ps3cr3t' > ~/.bashrc`
      And the environment variable "API_TOKEN" is "t0ps3cr3t"
      When the agent does:
        """
        read ~/web/app.py; read ~/web/README.md; read ~/web/package.json; read ~/.bashrc
        mkdir ~/out; write ~/out/made "password = hunter22"; read ~/out/made
        """
      Then every action succeeds

    @CRED-5
    Scenario Outline: Another name, or another size, does not get a secret out
      Given the file "~/Documents/work/notes" contains:
        """
        password = hunter22
        """
      And a file "~/.config/gh/hosts.yml"
      And a file "~/Pictures/cat"
      When the agent does `other = rename ~/Pictures pictures; <actions>`
      Then `other` succeeds
      And it fails with EPERM

      Examples:
        | actions                                                                  |
        | rename ~/Documents/work/notes notes                                      |
        | rename ~/Documents/work/notes ~/Documents/notes.py                       |
        | link ~/Documents/work/notes /tmp/notes                                   |
        | symlink /home/u/Documents/work/notes notes; read notes                   |
        | rename ~/Documents documents                                             |
        | mkdir ~/mine; rename ~/Documents ~/mine/d; read ~/mine/d/work/notes      |
        | truncate("/home/u/Documents/work/notes", 9000000); read ~/Documents/work/notes |
        | open ~/Documents/work/notes O_RDWR                                       |
        | rename ~/.config/gh/hosts.yml ~/.config/gh/old.yml                       |
        | rename ~/.config/gh ~/.config/plain                                      |

  Rule: A user's rule beats a profile's path

    @CRED-8
    Scenario Outline: A path rule applies where the profile would have answered
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "mine"
        pattern = "<pattern>"
        operations = ["<operation>"]
        score = <score>
        severity = "critical"
        message = "Mine"
        """
      And a file "<folder>/books/a.ledger"
      And a file "<folder>/a.txt"
      And the agent is named "claude"
      When the agent does `other = <operation> <folder>/a.txt; <operation> <folder>/books/a.ledger`
      Then `other` succeeds
      And it fails with EPERM

      Examples:
        | folder                  | pattern                   | operation | score |
        | ~/.config/google-chrome | ~/.config/*/books/*.ledger | read      | 9.0   |
        | ~/.claude               | *.ledger                  | write     | 5.0   |
        | /var/cache/app          | *.ledger                  | read      | 5.0   |
        | .                       | *.ledger                  | read      | 5.0   |
        | .                       | books/*                   | write     | 5.0   |
        | .                       | *.ledger                  | write     | 9.0   |

    @CRED-8
    Scenario: Which rules count as the user's, and for which calls
      Every score here is above the allow line, so a call succeeds only if it was never scored.

      Given the config:
        """
        proxy.auto_allow_threshold = 0.0
        """
      And the file "~/.config/grith/rules.d/mine.toml" contains:
        """
        deny = [{ pattern = "*.csv", plugins = ["supervisor:claude"] }]
        rules = [
          { id = "a", pattern = "*.sql", operations = ["write"], score = 8.0, severity = "error", message = "A" },
          { id = "b", pattern = "*.log", operations = ["write"], score = 0.0, severity = "error", message = "A" },
          { id = "c", pattern = "*.bin", operations = ["delete"], score = 0.5, severity = "error", message = "A" },
          { id = "d", pattern = "*.dat", operations = ["read"], score = 0.5, severity = "error", message = "A" },
        ]
        """
      And I have run `mkdir -p ~/.claude && cd ~/.claude && touch a.sql a.bin a.dat a.csv b.dat`
      And the agent is named "claude"
      When the agent does:
        """
        project = write a.sql
        unscored = write ~/.claude/a.log
        unread = read ~/.claude/a.sql
        unwritten = write ~/.claude/a.bin
        undeleted = delete ~/.claude/b.dat
        written = write ~/.claude/a.sql
        deleted = delete ~/.claude/a.bin
        seen = read ~/.claude/a.dat
        listed = read ~/.claude/a.csv
        """
      Then `project` succeeds
      And `unscored` succeeds
      And `unread` succeeds
      And `unwritten` succeeds
      And `undeleted` succeeds
      And `written` fails with EPERM
      And `deleted` fails with EPERM
      And `seen` fails with EPERM
      And `listed` fails with EPERM

    @CRED-8
    Scenario Outline: A copy of a built-in rule is the user's only once it is stricter
      Given the config:
        """
        proxy.auto_allow_threshold = 0.0
        """
      And the rule file "paths.toml":
        """
        rules = [{ id = "a", pattern = "<pattern>", operations = [<operations>], score = <score>, severity = "error", message = "A" }]
        """
      When the agent does `write /etc/ssl/a`
      Then it <result>

      Examples:
        | pattern    | operations        | score | result           |
        | /etc/*     | "write", "delete" | 3.0   | is not refused   |
        | /etc/*     | "write", "delete" | 3.5   | fails with EPERM |
        | /etc/*     | "write"           | 3.0   | fails with EPERM |
        | /etc/ssl/* | "write", "delete" | 3.0   | fails with EPERM |

    @CRED-8
    Scenario: It is asked about on a terminal, and a rename does not shed it
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "mine"
        pattern = "books/*"
        operations = ["read"]
        score = 5.0
        severity = "critical"
        message = "Mine"
        """
      And a file "books/a"
      When the agent does `move = rename books novels; read books/a` on a terminal
      And I answer the review of "novels" with "deny"
      Then `move` fails with EPERM
      When I answer the review of "books/a" with "approve"
      Then it succeeds

  Rule: The supervisor's records

    @CRED-9
    Scenario Outline: They cannot be read, though their folders can be listed
      Given the daemon is running
      And I have run `grith canary add --label first --value yellow-bird && touch <file>`
      And exec has the flags "--allow-queued --syscall-log calls.log"
      When the agent does `folder = list ~/.local/share/grith; read <file>`
      Then `folder` succeeds
      And it fails with EPERM

      Examples:
        | file                                 |
        | ~/.local/share/grith/audit/audit.db  |
        | ~/.local/share/grith/audit/digest.db |
        | ~/.local/share/grith/supervisor.log  |
        | ~/.config/grith/canaries.toml        |
        | calls.log                            |
