Feature: Authorising a browser
  The dashboard token is never printed. A browser gets it in exchange for a code that works once.

  Rule: A code buys the token once

    Background:
      Given the daemon is running

    @AUTH-7
    Scenario: The code is spent by its first use
      When I send POST /api/ipc/dashboard/pair-code
      Then the JSON has {"code": "@matches ^[0-9a-f]{32}$"}
      Given I remember the JSON at "code" as "code"
      And I use no token
      When I send POST /api/dashboard/pair with {"code": "${repeat:32:0}"}
      Then the status is 401
      And the JSON has {"code": "PAIR_CODE_INVALID"}
      When I send POST /api/dashboard/pair with {"code": "${code}"}
      Then the JSON has {"token": "${dashboard token}"}
      When I send POST /api/dashboard/pair with {"code": "${code}"}
      Then the status is 401
      When I send POST /api/dashboard/pair with {"code": ""}
      Then the status is 401

    @AUTH-7
    Scenario: A new code replaces the last
      Given I send POST /api/ipc/dashboard/pair-code
      And I remember the JSON at "code" as "old"
      And I send POST /api/ipc/dashboard/pair-code
      And I remember the JSON at "code" as "new"
      When I send POST /api/dashboard/pair with {"code": "${old}"}
      Then the status is 401
      When I send POST /api/dashboard/pair with {"code": "${new}"}
      Then the JSON has {"token": "${dashboard token}"}

    @DAEMON-12 @AUTH-8
    Scenario: The pair command prints a link that works
      When I run `grith daemon pair | tee link`
      Then the output contains "http://127.0.0.1:${port}/#pair="
      And the output does not contain "${dashboard token}"
      When I run `sed -n 's/.*#pair=\([0-9a-f]*\).*/\1/p' link`
      And I remember the output as "code"
      And I send POST /api/dashboard/pair with {"code": "${code}"}
      Then the JSON has {"token": "${dashboard token}"}

    @DAEMON-12
    Scenario: The pair command with no code to give
      When I run `echo wrong > ~/.config/grith/daemon.token; grith daemon pair`
      Then the output contains "Could not reach the dashboard daemon to mint a pairing code. Is it running? (grith dashboard status)"
      When the daemon is stopped
      And I run `grith daemon pair`
      Then the output contains "Dashboard is not running. Start it with: grith dashboard start"

  @DAEMON-11
  Rule: A browser is opened only where there is one to look at

    Background:
      Given a program "~/bin/xdg-open":
        """
        #!/bin/sh
        echo "$1" >> "$HOME/opened"
        """

    Scenario: One tab for each daemon
      Given the environment variable "GRITH_AUTO_OPEN_DASHBOARD" is "true"
      And the environment variable "DISPLAY" is ":0"
      And I have run `PATH=$HOME/bin:$PATH grith daemon start`
      Then `cat ~/opened` eventually prints "http://127.0.0.1:${port}/#pair="
      Given I have run `PATH=$HOME/bin:$PATH grith daemon start`
      And the daemon is stopped
      Then the file "~/opened" matches "^[^\n]*\n$"

    Scenario Outline: Otherwise the link is printed
      When I run `PATH=$HOME/bin:$PATH <variables> grith daemon start`
      Then the output contains "http://127.0.0.1:${port}/#pair="
      When the daemon is stopped
      Then the file "~/opened" does not exist

      Examples:
        | variables                                                                                   |
        | GRITH_AUTO_OPEN_DASHBOARD=true                                                              |
        | GRITH_AUTO_OPEN_DASHBOARD=true DISPLAY=:0 SSH_CONNECTION='::1 5 ::1 22' SSH_TTY=/dev/pts/9 |

    Scenario: The setting keeps the browser closed
      When I run `PATH=$HOME/bin:$PATH GRITH_AUTO_OPEN_DASHBOARD=false DISPLAY=:0 grith daemon start`
      Then the daemon answers
      When the daemon is stopped
      Then the file "~/opened" does not exist
