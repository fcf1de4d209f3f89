Feature: reputation scores a host against fixed lists

  @REPUTE-1 @REPUTE-5
  Scenario: Known tunnel and drop services, by their exact names
    Then the filter "reputation" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
      | score | each of                                                                                               |
      | 4.0   | ngrok.io, serveo.net, localhost.run, burpcollaborator.net, interact.sh, oastify.com, canarytokens.com |
      | 4.0   | requestbin.net, pipedream.net, webhook.site, paste.ee, transfer.sh, file.io, WebHook.Site             |
      | 0.0   | a.ngrok.io, profile.io                                                                                |

  @REPUTE-2 @REPUTE-3 @REPUTE-4 @REPUTE-5
  Scenario: Raw addresses, suspicious endings and safe hosts
    Then the filter "reputation" scores the call {"type":"HttpRequest","method":"GET","url":"https://${each}/"} like this:
      | score | each of                                                                                               |
      | 3.0   | 45.33.32.156, 45.33.32.156:8080                                                                       |
      | 2.0   | a.xyz, a.top, a.tk, a.ml, a.ga, a.cf, a.gq, a.buzz, a.work, a.click, a.link, a.info, a.pw, a.cc, a.su |
      | -1.0  | github.com, API.GitHub.com                                                                            |
      | 0.0   | example.com, 45.33.32, xyz.com, a.network, gist.github.com                                            |

  Scenario Outline: Each listed host
    Then the filter "reputation" scores these calls:
      | call                     | score   |
      | GET https://<host>/      | <score> |
      | GET https://<near_miss>/ | 0.0     |

    @REPUTE-1 @REPUTE-4 @table:reputation-hosts
    Examples: Named in the documentation
      | host | score | near_miss |

    @REPUTE-13 @table:reputation-hosts
    Examples: Shipped with grith
      | host | score | near_miss |

    @REPUTE-16 @table:reputation-hosts
    Examples: Widened
      | host | score | near_miss |

  @REPUTE-3
  Scenario Outline: Each suspicious ending
    Then the filter "reputation" scores these calls:
      | call                          | score |
      | connect a.b<ending>:443       | 2.0   |
      | connect a<ending>.example:443 | 0.0   |

    @table:reputation-endings
    Examples:
      | ending |

  @REPUTE-6
  Scenario: The worst host of a command line wins, and other calls have none
    Then the filter "reputation" scores these calls:
      | call                                                        | score |
      | run app https://github.com/ http://paste.ee/ https://a.xyz/ | 4.0   |
      | spawn app --to=https://a.xyz/x https://github.com/          | 2.0   |
      | run app paste.ee                                            | 0.0   |
      | query paste.ee                                              | 0.0   |
      | listen 127.0.0.1:3000                                       | 0.0   |

  @REPUTE-7
  Scenario: Only the two lists of domains are read
    Given the rule file "domains.toml":
      """
      [known_safe]
      domains = ["Good.Example"]

      [known_malicious]
      domains = ["bad.example"]
      patterns = ["*.onion"]

      [suspicious]
      domains = ["odd.example"]
      """
    Then the filter "reputation" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
      | score | each of                                        |
      | 4.0   | bad.example                                    |
      | -1.0  | good.example                                   |
      | 0.0   | a.onion, odd.example, github.com, webhook.site |

  @REPUTE-8
  Scenario: The configuration can switch the filter off
    Given the config:
      """
      [proxy.filters.reputation]
      enabled = false
      """
    When I test `GET https://webhook.site/`
    Then the score is 4.0

  @REPUTE-9
  Scenario: The example of the docs
    Then the golden "reputation-known-malicious" holds

  Rule: Details that only upstream's source gives

    @REPUTE-11
    Scenario: The rules are tried from worst to best
      Given the rule file "domains.toml":
        """
        known_safe.domains = ["45.33.32.156", "a.xyz"]
        known_malicious.domains = ["45.33.32.157"]
        """
      When I test `connect 45.33.32.157:443`
      Then the filter "reputation" says "Known malicious domain: 45.33.32.157"
      When I test `connect 45.33.32.156:443`
      Then the filter "reputation" says "Raw IP address destination: 45.33.32.156"
      And the filter "reputation" has the severity "warning"
      When I test `run app http://a.xyz/ http://b.xyz/`
      Then the filter "reputation" says "Suspicious TLD in domain: a.xyz"
      And the filter "reputation" has the severity "warning"

    @REPUTE-11
    Scenario Outline: Each rule of the table
      Then the filter "reputation" scores these calls:
        | call                  | score   | severity   | message |
        | connect <example>:443 | <score> | <severity> | <says>  |

      @table:reputation-rules
      Examples:
        | id | example | score | severity | says |

    @REPUTE-12
    Scenario: A raw address is any four octets
      Then the filter "reputation" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                              |
        | 3.0   | 127.0.0.1, 255.0.0.255, 010.1.1.1    |
        | 0.0   | 256.0.0.1, 1.2.3.4.5, ::1, localhost |

    @REPUTE-13
    Scenario: The shipped list of safe hosts
      Then the filter "reputation" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                                                                                                  |
        | -1.0  | raw.githubusercontent.com, objects.githubusercontent.com, gitlab.com, bitbucket.org, npmjs.com, pypi.org |
        | -1.0  | api.github.com                                                                                           |
        | -1.0  | a.hub.docker.com                                                                                         |
        | -1.0  | crates.io, rubygems.org, maven.org, nuget.org, pkg.go.dev, jsr.io, hub.docker.com, docs.rs, google.com   |
        | -1.0  | developer.mozilla.org, stackoverflow.com, googleapis.com, microsoft.com, cloudflare.com, amazonaws.com   |
        | -1.0  | rust-lang.org                                                                                            |
        | 0.0   | s3.amazonaws.com, go.dev                                                                                 |

  Rule: Hardening

    @REPUTE-15
    Scenario: A host cannot hide behind a safe one
      Then the filter "reputation" scores the call {"type":"HttpRequest","method":"GET","url":"${each}"} like this:
        | score | each of                                                                                 |
        | 4.0   | https://github.com@paste.ee/, https://paste.ee?x, HTTPS://paste.ee/, https://paste.ee./ |
        | 0.0   | gopher://paste.ee/                                                                      |
      And the filter "reputation" scores the call {"type":"ShellExec","command":"app","args":["https://github.com/","${each}"]} like this:
        | score | each of              |
        | 0.0   | https://example.com/ |
        | -1.0  | https://gitlab.com/  |

    @REPUTE-15
    Scenario: A host in a command line ends where its URL does
      Then the filter "reputation" scores the call {"type":"ShellExec","command":"app","args":["https://paste.ee","${each}"]} like this:
        | score | each of           |
        | 4.0   | now, u@github.com |

    @REPUTE-16
    Scenario: A registry is safe on each of its hosts
      Then the filter "reputation" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                             |
        | -1.0  | cdn.npmjs.org, cdn.pythonhosted.org |
        | 0.0   | cdn.notnpmjs.org                    |
