Feature: The learned table is kept, shown and reset

  Rule: Routes and commands

    Background:
      Given the daemon is running

    @LEARN-9
    Scenario: An observation has bounds
      When I send POST /api/reputation/observe with {"keys":[${repeat:31:[0,"a"],}[0,"${repeat:512:b}"]],"outcome":"approved:1.0"}
      Then the status is 200
      When I send POST /api/reputation/observe with {"keys":[${repeat:32:[0,"c"],}[0,"c"]],"outcome":"approved:1.0"}
      Then the status is 400
      When I send POST /api/reputation/observe with {"keys":[[0,"${repeat:513:d}"]],"outcome":"approved:1.0"}
      Then the status is 400
      When I send POST /api/reputation/observe with {"keys":[[0,"e"]],"outcome":"approved:inf"}
      Then the status is not 200
      When I send POST /api/reputation/observe with {"keys":[[0,"f"]],"outcome":"denied:NaN"}
      Then the status is not 200
      When I send GET /api/reputation/table
      Then the JSON has {"entries":2,"table_json":"@string"}

    @LEARN-10
    Scenario: One huge approval is not enough, and one huge denial is not forever
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1000" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the key "unknown|NetConnect|*|*|example.com" was "denied:1000" 1 time
      And the key "unknown|NetConnect|*|*|example.com" was "approved:1.5" 50 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"

    @LEARN-11
    Scenario: The table is saved and reset through the API
      Given the key "mine|FileRead|*|*|/a" was "approved:1.0" 1 time
      And the key "mine-too|FileRead|*|*|/a" was "approved:1.0" 1 time
      When I send POST /api/reputation/reset with {"profile":"mine"}
      Then the JSON has {"reset":1}
      When I send POST /api/reputation/save
      Then the JSON has {"saved":true,"entries":1,"path":"@contains /.config/grith/reputation.toml"}
      And the file "~/.config/grith/reputation.toml" contains "mine-too"
      When I send POST /api/reputation/reset with {}
      Then the JSON has {"reset":"all"}
      When I send GET /api/reputation/table
      Then the JSON has {"entries":0}

    @LEARN-12 @LEARN-13 @LEARN-14 @LEARN-15
    Scenario: The commands show and reset what was learned
      When I run `grith reputation show`
      Then the output contains "No reputation data. Data is learned from approve/deny decisions during grith exec sessions."
      Given the key "mine|FileRead|*|*|/bad" was "denied:3.0" 3 times
      And the key "mine|FileRead|*|*|/good" was "approved:1.0" 20 times
      And the key "yours|FileRead|*|*|/${repeat:39:a}" was "approved:1.0" 2 times
      When I run `grith reputation show`
      Then the output matches "(?s)KEY +TRUST +OBS +STATUS.*/good .* auto-allow.*yours.* prompting.*/bad .* distrusted"
      And the output does not contain "${repeat:39:a}"
      When I run `grith reputation show --profile yours`
      Then the output contains "yours|FileRead"
      And the output does not contain "mine|"
      Given I have run `grith reputation reset --profile yours`
      When I run `grith reputation show`
      Then the output contains "mine|FileRead"
      And the output does not contain "yours|"
      When I run `grith reputation reset`
      Then the output contains "Reset all daemon-owned reputation data."
      When I run `grith reputation show`
      Then the output contains "No reputation data."

    @LEARN-23 @LEARN-18
    Scenario: The layout, the statuses at their limits, and the wording
      Given the key "p|a" was "approved:1.0" 11 times
      And the key "p|b" was "approved:1.0" 10 times
      And the key "p|${repeat:56:c}" was "approved:99" 1 time
      And the key "p|${repeat:57:d}" was "approved:-1" 1 time
      And the key "p|e" was "denied:2.0" 1 time
      And the key "p|f" was "denied:99" 1 time
      When I run `grith reputation show`
      Then stdout contains:
        """
        KEY                                                           TRUST    OBS   STATUS
        ------------------------------------------------------------------------------------
        p|a                                                             92%   13.0 auto-allow
        p|b                                                             92%   12.0 prompting
        p|cccccccccccccccccccccccccccccccccccccccccccccccccccccccc      71%    3.5 prompting
        p|ddddddddddddddddddddddddddddddddddddddddddddddddddddd...      50%    2.0 prompting
        p|e                                                             25%    4.0 prompting
        p|f                                                             14%    7.0 distrusted

        6 entries total.
        """
      When I run `grith reputation show --profile other`
      Then stdout contains "0 entries total."
      When I run `grith reputation reset --profile p`
      Then stdout contains "Reset daemon-owned reputation entries for profile 'p'."
      When I send POST /api/reputation/observe with {"keys":[[0,"a"]],"outcome":"maybe:1.0"}
      Then the body is "invalid outcome format"
      When I send POST /api/reputation/observe with {"keys":[[0,"${repeat:513:a}"]],"outcome":"approved:1.0"}
      Then the body is "observation exceeds bounds"

    @LEARN-8
    Scenario: Saved trust outlasts the daemon
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 20 times
      When I send POST /api/reputation/save
      And the daemon is restarted
      And I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"

    @LEARN-28
    Scenario: Stopping the daemon saves the table
      Given the key "p|unsaved" was "approved:1.0" 1 time
      When the daemon is stopped
      Then `cat ~/.config/grith/reputation.toml` eventually prints "p|unsaved"

    @LEARN-21
    Scenario: A save keeps what another process wrote
      Given the key "p|mine" was "approved:1.0" 1 time
      And the file "~/.config/grith/reputation.toml" contains:
        """
        [entries."p|theirs"]
        alpha = 3.0
        beta = 1.0
        last_updated = "${now}"
        """
      When I send POST /api/reputation/save
      Then the file "~/.config/grith/reputation.toml" contains "p|theirs"
      And the file "~/.config/grith/reputation.toml" matches "p.mine.\\]\nalpha = 2.0\nbeta = 1.0\nlast_updated = ['\"]20"

    @LEARN-25
    Scenario: A reset outlasts the daemon
      Given the key "p|a" was "approved:1.0" 1 time
      When I send POST /api/reputation/save
      Given I have run `grith reputation reset`
      When the daemon is killed
      Given the daemon is running
      When I send GET /api/reputation/table
      Then the JSON has {"entries":0}

  Rule: The file

    @LEARN-8
    Scenario: The table is flushed on a timer, to where GRITH_CONFIG_DIR says
      The variable moves the token too; the link lets the suite find it.

      Given the config:
        """
        [reputation]
        save_interval_seconds = 1
        """
      And a directory "~/state"
      And a symlink "~/.config/grith/daemon.token" to "/home/u/state/daemon.token"
      And the environment variable "GRITH_CONFIG_DIR" is "/home/u/state"
      And the daemon is running
      And the key "p|flushed" was "approved:1.0" 1 time
      Then `cat ~/state/reputation.toml` eventually prints "p|flushed"
      And the file "~/.config/grith/reputation.toml" does not exist

    @LEARN-21 @LEARN-22
    Scenario: Loading drops and clamps, and an observation first decays its entry
      A day at 0.98 an hour leaves 61.6%.

      Given the file "~/.config/grith/reputation.toml" contains:
        """
        [entries]
        "p|negative" = { alpha = -1.0, beta = 1.0, last_updated = "${now}" }
        "p|huge" = { alpha = 1e9, beta = 0.0, last_updated = "${now+1h}" }
        "p|old" = { alpha = 100.0, beta = 0.6, last_updated = "${now-24h}" }
        """
      And the daemon is running
      And the key "p|old" was "approved:1.0" 1 time
      When I run `grith reputation show`
      Then stdout matches "huge +100% 10000.5"
      And stdout matches "old +99% +63.1"
      And stdout does not contain "negative"

    @LEARN-24
    Scenario: Trust from last month no longer allows
      Given the file "~/.config/grith/reputation.toml" contains:
        """
        [entries]
        "unknown|NetConnect|*|*|example.com" = { alpha = 30.0, beta = 1.0, last_updated = "${now-720h}" }
        "unknown|NetConnect|*|*|example.net" = { alpha = 30.0, beta = 1.0, last_updated = "${now-24h}" }
        """
      And the file "~/.config/grith/reputation.toml" is saved with a byte order mark
      And the daemon is running
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      When I evaluate the call {"type":"NetConnect","address":"example.net","port":443}
      Then the decision is "ALLOW"

    @LEARN-26
    Scenario: A damaged table is kept for repair
      Given the file "~/.config/grith/reputation.toml" contains:
        """
        [entries."half a line
        """
      And the daemon is running
      When I send POST /api/reputation/save
      Then the JSON has {"entries":0}
      When I run `cat ~/.config/grith/reputation.toml.*`
      Then stdout contains "half a line"

    @LEARN-26
    Scenario: A table from a newer version is refused
      Given the file "~/.config/grith/reputation.toml" contains:
        """
        version = 2
        """
      When I run `grith reputation reset`
      Then the exit code is 1
      And stderr contains "reputation.toml has version 2"
      And the file "~/.config/grith/reputation.toml" is unchanged

    @LEARN-23
    Scenario: With no daemon, the commands work on the file
      Given the config:
        """
        [server]
        enabled = false
        """
      And the file "~/.config/grith/reputation.toml" contains:
        """
        [entries]
        "p|a" = { alpha = 3.0, beta = 1.0, last_updated = "${now}" }
        """
      When I run `grith reputation show`
      Then stdout matches "p.a +75%"
      When I run `grith reputation reset --profile p`
      Then stdout contains "Reset 1 reputation entries for profile 'p'."
      When I run `grith reputation reset`
      Then stdout contains "Reset all reputation data."
