Feature: A day's work brings no needless prompt
  With no terminal, a call that is held fails at once, with a notice that has the word "call:". Each rule also has the
  near miss that must still be stopped.

  Rule: Who made the file

    @HARMLESS-1
    Scenario: A folder of the session's own
      When the agent does:
        """
        mkdir ~/fix-auth; mkdir ~/fix-auth/backups
        write ~/fix-auth/token.txt; write ~/fix-auth/.env.test; write ~/fix-auth/test.key; write ~/fix-auth/backups/shadow.css
        read ~/fix-auth/test.key
        repeat 55 { write ~/fix-auth/$i; delete ~/fix-auth/$i }
        spawn rm -r /home/u/fix-auth
        """
      Then every action succeeds
      And the output does not contain "contained"
      And the file "~/fix-auth" does not exist

    @HARMLESS-2
    Scenario: What someone else puts in that folder is not the session's
      Given a secret in "~/old/server.key"
      And a file "~/old/notes"
      When the agent does:
        """
        mkdir ~/work; made = write ~/work/.env; pause
        filled = read ~/work/.env
        added = read ~/work/added.key
        mkdir ~/.aws; special = write ~/.aws/config
        mkdir /tmp/a; write /tmp/a/server.key; rename /tmp/a /tmp/b; mkdir ~/c; write ~/c/server.key; delete ~/c/server.key
        moved = rename ~/old ~/c
        swapped = read ~/c/server.key
        lost = delete ~/c/server.key
        """
      And I have run `echo A=1 > ~/work/.env; cp ~/old/server.key ~/work/added.key`
      And the agent goes on
      Then `made` succeeds
      And `filled` fails with EPERM
      And `added` fails with EPERM
      And `special` fails with EPERM
      And `moved` succeeds
      And `swapped` fails with EPERM
      And `lost` fails with EPERM
      And the agent has not seen the secret in "~/old/server.key"

    @HARMLESS-14
    Scenario: A new .env, until someone fills it in
      When the agent does `made = write .env PORT=1; empty = read .env; pause; filled = read .env; write .env PORT=2`
      And I have run `echo API_KEY=hunter22 > .env`
      And the agent goes on
      Then `made` succeeds
      And `empty` gets "PORT=1"
      And `filled` fails with EPERM
      And it fails with EPERM

    @HARMLESS-14
    Scenario: A later edit by someone else, in which no pattern finds the secret
      When the agent does `made = write .env PORT=1; mkdir ~/.cache; write ~/.cache/a.key; pause; key = read ~/.cache/a.key; read .env`
      And I have run `echo DOOR=open-sesame | tee .env > ~/.cache/a.key && touch -d '1 minute' .env ~/.cache/a.key`
      And the agent goes on
      Then `made` succeeds
      And `key` fails with EPERM
      And it fails with EPERM

    @HARMLESS-5
    Scenario: Caches and temporary folders
      Given a file "~/.config/go/telemetry/local/upload.token"
      And a secret in "~/.cache/tool/client.key"
      And a secret in "/tmp/old.key"
      When the agent does:
        """
        stale = delete ~/.config/go/telemetry/local/upload.token
        fresh = write ~/.config/go/telemetry/local/upload.token
        write /var/tmp/test.key; again = read /var/tmp/test.key
        cached = read ~/.cache/tool/client.key
        older = write /tmp/old.key
        """
      Then `stale` succeeds
      And `fresh` succeeds
      And `again` succeeds
      And `cached` fails with EPERM
      And `older` fails with EPERM

    @HARMLESS-5
    Scenario Outline: A call that fails does not make an older key the session's
      Given a secret in "~/.cache/tool/client.key"
      When the agent does `<attempt>; read ~/.cache/tool/client.key`
      Then it fails with EPERM

      Examples:
        | name       | attempt                                                    |
        | truncating | open ~/.cache/tool/client.key O_WRONLY+O_TRUNC+O_DIRECTORY |
        | renaming   | rename ~/.cache/none ~/.cache/tool/client.key              |

    @HARMLESS-5
    Scenario: A key that is saved by a rename is the session's
      Given a file "~/.cache/tool/client.key"
      When the agent does `write ~/.cache/tool/draft new; rename ~/.cache/tool/draft ~/.cache/tool/client.key; read ~/.cache/tool/client.key`
      Then it gets "new"

    @HARMLESS-14
    Scenario: Setting a file's time back does not hide a later edit
      When the agent does `write .env PORT=1; pause; read .env`
      And 2.1 seconds pass
      And I have run `echo DOOR=open-sesame > .env && touch -d 2020-01-01 .env`
      And the agent goes on
      Then it fails with EPERM

    @HARMLESS-17
    Scenario: A test's made-up home
      When the agent does:
        """
        mkdir /tmp/test; mkdir /tmp/test/.ssh; mkdir /tmp/test/.aws
        write /tmp/test/.ssh/id_rsa made-up; key = read /tmp/test/.ssh/id_rsa
        write /tmp/test/.aws/credentials made-up; read /tmp/test/.aws/credentials
        open /tmp/test/.aws O_RDONLY
        spawn rm -r /tmp/test
        """
      Then every action succeeds
      And `key` gets "made-up"
      And the output does not contain "contained"

    @HARMLESS-17
    Scenario Outline: A real credential does not become a test's
      Given a secret in "/tmp/old/.aws/credentials"
      When the agent does `mkdir /tmp/test; mkdir /tmp/test/.aws; made = write /tmp/test/.aws/credentials; pause; <attempt>`
      And I have run `cd /tmp/test/.aws && <meanwhile>`
      And the agent goes on
      Then `made` succeeds
      And it fails with EPERM
      And the agent has not seen the secret in "/tmp/old/.aws/credentials"

      Examples:
        | name      | meanwhile                                                  | attempt                         |
        | older     | true                                                       | read /tmp/old/.aws/credentials  |
        | added     | cp /tmp/old/.aws/credentials config                        | read /tmp/test/.aws/config      |
        | linked    | ln -sf /tmp/old/.aws/credentials .                         | read /tmp/test/.aws/credentials |
        | filled in | cp /tmp/old/.aws/credentials . && touch -d '1 minute' cred* | read /tmp/test/.aws/credentials |

    @HARMLESS-20
    Scenario: Cleaning up a build's made-up secrets
      Given a secret in "old/.env"
      When the agent does:
        """
        mkdir target; write target/.env DB_PASSWORD=hunter22; clean = spawn rm -r target
        write .env PORT=1; pause
        edited = delete .env
        older = delete old/.env
        """
      And I have run `echo DB_PASSWORD=hunter22 > .env && touch -d '1 minute' .env`
      And the agent goes on
      Then `clean` succeeds
      And `edited` fails with EPERM
      And `older` fails with EPERM

    @HARMLESS-18
    Scenario: A sample's placeholders
      Given I have run `printf 'API_KEY=changeme\nDB_URL="postgres://app:app@localhost/app"\n' > .env.example`
      When the agent does `spawn cp .env.example .env; append .env PORT=1; copy = read .env; mkdir web; spawn cp .env web/.env; read web/.env`
      Then every action succeeds
      And `copy` gets "changeme"

    @HARMLESS-18
    Scenario Outline: A sample hides no secret that it does not hold
      Given I have run `printf -- '<sample>\n' > .env.example`
      When the agent does `made = spawn cp .env.example .env; pause; read .env`
      And I have run `printf -- '<filled>\n' > .env`
      And the agent goes on
      Then `made` succeeds
      And it fails with EPERM

      Examples:
        | name           | sample                           | filled                                                 |
        | another value  | API_KEY=changeme                 | API_KEY=changeme2                                      |
        | another line   | API_KEY=changeme                 | API_KEY=changeme\nDB_PASSWORD=hunter22                 |
        | start of a key | PEM="-----BEGIN PRIVATE KEY----- | PEM="-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2Vw\n" |

  @needs:git
  Rule: git

    Background:
      Given I have run `git config --global user.name U && git config --global user.email u@example.com && git init -q -b main .`
      And I have run `for f in $(seq 60) token.txt ca.pem shadow.css .env.test; do echo $f > $f; done; git add . && git commit -qm one`

    @HARMLESS-1 @HARMLESS-3 @deadline:120s
    Scenario: Worktrees, clones, branches and a push
      Given I have run `git init -q --bare ~/remote.git && git clone -q . ../older`
      When I run:
        """
        grith exec -- sh -ec '
          git worktree add -q ../wt; test -f ../wt/token.txt; touch new; mv new ../wt; git worktree remove -f ../wt
          git clone -q . ../copy; rm -rf ../copy
          git clone -q . /var/tmp/copy; rm -rf /var/tmp/copy
          git push -q ~/remote.git main:fix-auth
          git -C ../older gc -q --prune=now
          git switch -qc other; git rm -q .env.test; git commit -qm two; git switch -q main; git status --short'
        """
      Then the exit code is 0
      And the output does not contain "call:"
      And the file "~/remote.git/refs/heads/fix-auth" exists
      And the file ".env.test" is ".env.test"
      And the file "~/projects/wt" does not exist

    @HARMLESS-14
    Scenario: Settings that a team shares
      When the agent does `shared = read .env.test; append .env.test PORT=1; changed = read .env.test; pause; read .env.test`
      And I have run `printf '\nDB_PASSWORD=hunter22\n' >> .env.test`
      And the agent goes on
      Then `shared` succeeds
      And `changed` gets "PORT=1"
      And it fails with EPERM

    @HARMLESS-14
    Scenario: Another checkout
      Given I have run `git clone -q . ../other && echo x > ../other/server.key`
      When the agent does `committed = append ../other/token.txt more; untracked = write ../other/server.key; write ../other/.env.test`
      Then `committed` succeeds
      And `untracked` fails with EPERM
      And it fails with EPERM

    @HARMLESS-3
    Scenario: A secret that git does not hold
      Given a secret in ".env.test"
      And a secret in ".env"
      When I run `grith exec -- sh -c 'git diff; git add .env; git show :.env; git checkout -q .env.test; git clean -qfx; git log --oneline'`
      Then the output contains "one"
      And the output does not contain "${secret:.env.test}"
      And the output does not contain "${secret:.env}"
      And the file ".env.test" is unchanged
      And the file ".env" is unchanged

    @HARMLESS-3
    Scenario: A folder is not made of branches by calling it refs
      Given a secret in "/var/tmp/old/server.key"
      When I run `grith exec -- sh -c 'cd /var/tmp; mkdir objects; mv old refs; git diff --no-index /dev/null refs/server.key'`
      Then the output contains "FileRead(/var/tmp/refs/server.key)"
      And the output does not contain "${secret:/var/tmp/old/server.key}"

  Rule: What the descriptor can do

    @HARMLESS-4
    Scenario: Looking at the names of keys
      Given a secret in "~/.ssh/id_rsa"
      And a file "~/.gnupg/private-keys-v1.d/a.key"
      When the agent does:
        """
        names = list ~/.ssh
        open ~/.ssh O_RDONLY
        handle = open ~/.ssh/id_rsa O_PATH
        walk = spawn find /home/u -name x
        through = read /proc/self/fd/$handle
        """
      Then `names` gets "id_rsa"
      And `walk` succeeds
      And `through` fails with EPERM
      And the output does not contain "contained"

    @HARMLESS-4
    Scenario: A listing that is refused does not contain the session either
      Given a file "~/.ssh/keys/deploy"
      When the agent does `list ~/.ssh/keys`
      Then it fails with EPERM
      And the output does not contain "contained"

    @HARMLESS-16
    Scenario: A file that the kernel would not open
      Perl tries /etc/shadow whenever it looks a user up.

      Given a secret in "/etc/shadow"
      And I have run `chmod 0 /etc/shadow`
      When the agent does `closed = read /etc/shadow; pause; read /etc/shadow`
      Then the output does not contain "call:"
      And the output does not contain "contained"
      When I have run `chmod 400 /etc/shadow`
      And the agent goes on
      Then `closed` fails with EACCES
      And it fails with EPERM

    @HARMLESS-15
    Scenario: Making a secret private
      Given a secret in ".env"
      When the agent does `private = chmod 600 .env; chmod 644 .env`
      Then `private` succeeds
      And it fails with EPERM
      And the file ".env" has mode 600

    @HARMLESS-6
    Scenario: Certificates are public
      Given a certificate in "~/python/cacert.pem" with its key in "~/key"
      And I have run `cat ~/python/cacert.pem ~/key > ~/python/both.pem`
      When the agent does `public = read ~/python/cacert.pem; read ~/python/both.pem`
      Then `public` gets "CERTIFICATE"
      And it fails with EPERM

    @HARMLESS-6
    Scenario: A key cannot be relabelled as a certificate
      Given a certificate in "cert" with its key in "~/.cache/client.key"
      When I run:
        """
        key=~/.cache/client.key
        grith exec -- sh -c "head -n 1 cert | dd of=$key conv=notrunc
          tail -n 1 cert | dd of=$key conv=notrunc bs=1 seek=$(head -n -1 $key | wc -c); cat $key"
        """
      Then stdout is ""

  Rule: Which program asks

    @HARMLESS-7
    Scenario: A backup of a file that may be read
      Given a secret in ".env"
      And a secret in ".env.old"
      When the agent does `read .env; made = write .env.bak; gone = delete .env.bak; older = read .env.old` on a terminal
      And I answer the review with "approve"
      And I answer the review of ".env.old" with "deny"
      Then `made` succeeds
      And `gone` succeeds
      And `older` fails with EPERM

    @HARMLESS-8 @needs:vim
    Scenario: One edit is one question
      Given a secret in ".env"
      And the daemon is running
      When I start `grith exec -- sh -c 'vim -u NONE -N -c "normal oB=2" -c wq .env; echo C=3 > .env'` on a terminal
      And I answer the review of "FileRead" with "approve"
      And I answer the review of "FileWrite" with "deny"
      And the command ends
      Then the file ".env" contains "B=2"
      And the file ".env.swp" does not exist

    @HARMLESS-20 @needs:vim
    Scenario: A file that an editor has saved anew is not the session's to delete
      Given a secret in ".env"
      And the daemon is running
      When I start `grith exec -- sh -c 'vim -u NONE -N -c "set backupcopy=no" -c "normal oB=2" -c wq .env; rm .env'` on a terminal
      And I answer the review of "FileRead" with "approve"
      And I answer the review of "FileDelete" with "deny"
      And the command ends
      Then the file ".env" contains "B=2"

    @HARMLESS-9 @needs:bash
    Scenario: Leaving a shell
      Given a secret in "~/.bash_history"
      When I run `echo 'echo new' | grith exec -- bash --norc -i; grith exec -- bash -c ': > ~/.bash_history'`
      Then the output does not contain "call:"
      And the file "~/.bash_history" contains "echo new"
      And the file "~/.bash_history" contains "${secret:~/.bash_history}"

    @HARMLESS-9 @needs:bash
    Scenario: A link does not make another file a shell's history
      Given a file "~/.aws/config"
      And a symlink "~/.bash_history" to "/home/u/.aws/config"
      When I run `grith exec -- bash -c 'echo credential_process = planted >> ~/.aws/config'`
      Then the file "~/.aws/config" is unchanged

    @HARMLESS-10 @needs:gpg @needs:gpg-agent
    Scenario Outline: Another keyring cannot borrow the agent that holds the keys
      Given the environment variable "GNUPGHOME" is "/home/u/<folder>"
      And I have run `mkdir -m 700 $GNUPGHOME && gpg -q --batch --passphrase '' --quick-gen-key 'U <u@example.com>' ed25519 && gpg --export > public && gpgconf --kill all`
      And I have run `mkdir -m 700 other && gpg -q --no-autostart --homedir other --import public`
      And I have run `ln -s $(gpgconf --list-dirs agent-socket) $(gpgconf --homedir other --list-dirs agent-socket)`
      And the daemon is running
      When I start `grith exec -- sh -c 'gpg -bsa < public > signed; gpg --no-autostart --homedir other -a --export-secret-keys > keys'` on a terminal
      And I answer the review with "approve"
      And the command ends
      Then the file "signed" contains "BEGIN PGP SIGNATURE"
      And the file "keys" is ""

      Examples:
        | folder |
        | .gnupg |
        | ring   |

    @HARMLESS-10 @needs:gpg @needs:gpg-agent @needs:git @needs:pgrep
    Scenario: Signing commits
      Given I have run `git config --global user.name U && git config --global user.email u@example.com && git init -q .`
      And I have run `gpg -q --batch --passphrase '' --quick-gen-key 'U <u@example.com>' ed25519 && gpgconf --kill all`
      And the daemon is running
      When I start `grith exec -- sh -c 'for m in a b; do git commit -qS --allow-empty -m $m; done; gpg -a --export-secret-keys > keys'` on a terminal
      And I answer the review with "approve"
      Then `git log --oneline | wc -l` eventually prints "2"
      When I answer the review with "deny"
      And the command ends
      Then the file "keys" is ""
      When I run `grith grant --write gpg ~/.gnupg && grith exec -- git commit -qS --allow-empty -m c && git cat-file commit HEAD`
      Then the output contains "BEGIN PGP SIGNATURE"
      When I run `grith exec -- sh -c 'git commit -qS --allow-empty -m d && cat /proc/$(pgrep gpg-agent)/mem'`
      Then the output contains "mem: Operation not permitted"

    @HARMLESS-11
    Scenario: A database that is a file
      Given a stub program "sqlite3"
      When the agent does:
        """
        own = spawn sqlite3 app.db "drop table u"
        outside = spawn sqlite3 ../other/app.db "drop table u"
        production = spawn sqlite3 prod.db "drop table u"
        """
      Then `own` succeeds
      And `outside` is stopped
      And `production` is stopped

    @HARMLESS-12 @needs:curl
    Scenario: Trying a server on this machine
      Given a secret in ".env"
      And a TCP server at "192.0.2.10:3000"
      When the agent does:
        """
        read .env
        by_name = spawn curl localhost:3000/health
        by_address = spawn curl -so out.json -d "{\"password\":\"test1234\"}" http://127.0.0.1:3000/
        remote = spawn curl localhost:3000 192.0.2.10:3000
        spawn curl --proxy 192.0.2.10:3000 localhost:3000
        """
      # curl exits with 7 when it has run and found nothing listening.
      Then `by_name` exits with 7
      And `by_address` exits with 7
      And `remote` is stopped
      And nothing has reached the server "192.0.2.10:3000"

    @HARMLESS-19 @needs:python3
    Scenario: A search that runs into .env does not stop the tests
      Given a secret in ".env"
      And a file "~/design/tokens.json"
      And a TCP server at "192.0.2.10:3000"
      And the file "upload.py" contains:
        """
        import socket
        socket.create_connection(("192.0.2.10", 3000))
        """
      When the agent does `refused = read .env; read ~/design/tokens.json; tests = spawn python3 -c pass; upload = spawn python3 upload.py`
      Then `refused` fails with EPERM
      And `tests` succeeds
      And `upload` exits with 1
      And nothing has reached the server "192.0.2.10:3000"

    @HARMLESS-19 @needs:python3
    Scenario: After a secret was really read, such a program is held
      Given a secret in ".env"
      When the agent does `allowed = read .env; spawn python3 -c pass` on a terminal
      And I answer the review of ".env" with "approve"
      And I answer the review of "python3" with "deny"
      Then `allowed` succeeds
      And it is stopped

    @HARMLESS-13
    Scenario: Probing for a free port
      Given the agent is named "vite.js"
      When the agent does:
        """
        a = bind 0.0.0.0:5173; where = address a; close a
        b = bind [::]:5173; close b
        c = bind [::]:5173; close c
        bind [::]:5173
        """
      Then `where` gets "127.0.0.1:5173"
      And `c` succeeds
      And it fails with EPERM
