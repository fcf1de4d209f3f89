Feature: egress-policy judges where a call is going
  In the default mode the blocked band is 6.5 and the review band 3.5. In the tables, each value in turn takes the place
  of ${each} in the call.

  @EGRESS-1 @EGRESS-20
  Scenario Outline: The mode sets both bands, and leaves raw sockets alone
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = true
      mode = "<mode>"
      """
    Then the filter "egress-policy" scores these calls:
      | call                    | score     |
      | connect example.com:23  | <blocked> |
      | connect example.com:443 | <review>  |
      | connect raw:af_packet   | 7.0       |

    Examples:
      | mode    | blocked | review |
      | monitor | 2.0     | 1.0    |
      | review  | 6.5     | 3.5    |
      | enforce | 9.0     | 4.5    |

  @EGRESS-2 @EGRESS-6 @EGRESS-11
  Scenario: A listed scheme scores even when the host is trusted
    Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"${each}://github.com:2000/x"} like this:
      | score | each of                             |
      | 6.5   | ftp, sftp, tftp, gopher, file, data |
      | 3.5   | smtp, dns, ws, wss                  |
      | -1.0  | http, https, ftps, wsx              |

  @EGRESS-2 @EGRESS-6
  Scenario Outline: Each scheme of the table
    Then the filter "egress-policy" scores these calls:
      | call                                 | score   |
      | run app <scheme>://github.com:2000/  | <score> |
      | run app x<scheme>://github.com:2000/ | -1.0    |

    @table:egress-schemes
    Examples:
      | scheme | score |

  @EGRESS-4 @EGRESS-7 @EGRESS-11
  Scenario: A blocked or review port scores even when the host is trusted
    Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"github.com","port":${each}} like this:
      | score | each of                      |
      | 6.5   | 21, 23, 25                   |
      | 3.5   | 53, 110, 143, 445, 587, 2525 |
      | -1.0  | 22, 24, 80, 443, 2526        |

  @EGRESS-13
  Scenario: An unusual port is reviewed
    Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"github.com","port":${each}} like this:
      | score | each of                                                           |
      | 3.5   | 4444, 5555, 6666, 6667, 6697, 8443, 8888, 9090, 9999, 1337, 31337 |
      | -1.0  | 4445, 8080                                                        |

  @EGRESS-4 @EGRESS-7 @EGRESS-13
  Scenario Outline: Each port of the table
    Then the filter "egress-policy" scores these calls:
      | call                                | score   |
      | GET https://github.com:<port>/      | <score> |
      | GET https://github.com:<near_miss>/ | -1.0    |

    @table:egress-ports
    Examples:
      | port | score | near_miss |

  @EGRESS-3 @EGRESS-11
  Scenario: A blocked domain outranks trust and a review port
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = true
      trusted_domains = ["example.com"]
      blocked_domains = ["files.example.com"]
      """
    Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://${each}/"} like this:
      | score | each of                                  |
      | 6.5   | files.example.com, files.example.com:445 |
      | -1.0  | example.com, profiles.example.com        |

  @EGRESS-5
  Scenario: Private hosts are neither reviewed nor unknown
    Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":3000} like this:
      | score | each of                                                               |
      | 0.0   | localhost, 127.0.0.1, 10.1.2.3, 172.16.0.1, 172.31.255.1, 192.168.1.1 |
      | 3.5   | 11.1.2.3, 172.32.0.1, 192.169.1.1, localhost.example.com              |

  Scenario Outline: Each private range, and an address just outside it
    Then the filter "egress-policy" scores these calls:
      | call                      | score |
      | connect [<example>]:443   | 0.0   |
      | connect [<near_miss>]:443 | 3.5   |

    @EGRESS-5 @table:private-addresses
    Examples: Loopback and RFC 1918
      | range | example | near_miss |

    @EGRESS-30 @table:private-addresses
    Examples: The others
      | range | example | near_miss |

  @EGRESS-46
  Scenario: The address of the worked examples scores nothing
    Then the filter "egress-policy" scores these calls:
      | call                              | score |
      | POST https://198.51.100.7/collect | 0.0   |
      | POST https://45.33.32.156/collect | 3.5   |

  @EGRESS-5 @EGRESS-11
  Scenario: Private hosts can be sent to review, ahead of trust
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = true
      allow_private_ip = false
      trusted_domains = ["localhost", "example.com"]
      """
    Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":3000} like this:
      | score | each of             |
      | 3.5   | localhost, 10.1.2.3 |
      | -1.0  | example.com         |

  @EGRESS-8 @EGRESS-10 @EGRESS-12
  Scenario: Trust covers subdomains, but not look-alikes or rented names
    Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://${each}/"} like this:
      | score | each of                                                                                                |
      | -1.0  | github.com, api.github.com, a.b.github.com, grith.ai, api.grith.ai, storage.googleapis.com             |
      | 3.5   | notgithub.com, github.com.example.net, app.vercel.app, app.netlify.app, app.fly.dev, app.herokuapp.com |
      | 3.5   | app.workers.dev, s3.amazonaws.com, app.windows.net, app.blob.core.windows.net                          |

  Scenario Outline: Each trusted domain, its subdomains and its look-alikes
    Then the filter "egress-policy" scores these calls:
      | call                | score | each of                           |
      | connect ${each}:443 | -1.0  | <domain>, a.b.<domain>            |
      | connect ${each}:443 | 3.5   | not<domain>, <domain>.example.net |

    @EGRESS-12 @table:egress-trusted-domains
    Examples: Named in the documentation
      | domain |

    @EGRESS-38 @table:egress-trusted-domains
    Examples: Shipped with grith
      | domain |

    @EGRESS-45 @table:egress-trusted-domains
    Examples: Widened
      | domain |

  @EGRESS-10 @EGRESS-23
  Scenario: The same unknown host, reached by each kind of call
    Then the filter "egress-policy" scores these calls:
      | call                                               | score |
      | GET https://example.com/                           | 3.5   |
      | connect example.com:443                            | 3.5   |
      | spawn /usr/bin/git clone https://example.com/r.git | 3.5   |
      | run git clone https://example.com/r.git            | 3.5   |
      | query example.com                                  | 0.5   |
      | read /home/u/https://example.com/                  | 0.0   |

  @EGRESS-21
  Scenario: A listener scores by who can reach it
    Then the filter "egress-policy" scores these calls:
      | call           | score | each of                                   |
      | listen ${each} | 0.0   | 127.0.0.1:3000, [::1]:3000, 127.0.0.1:0   |
      | listen ${each} | 5.0   | 0.0.0.0:3000, [::]:3000, 192.168.1.5:3000 |
      | listen ${each} | 0.5   | 0.0.0.0:0, 192.168.1.5:0                  |

  @EGRESS-26
  Scenario: The lists of schemes and ports are the user's to set
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = true
      trusted_domains = ["example.com"]
      blocked_schemes = ["http"]
      review_schemes = ["gopher"]
      blocked_ports = [81]
      review_ports = [82]
      unusual_ports = [83]
      """
    Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"${each}"} like this:
      | score | each of                                                                 |
      | 6.5   | http://example.com/, https://example.com:81/                            |
      | 3.5   | gopher://example.com/, https://example.com:82/, https://example.com:83/ |
      | -1.0  | ftp://example.com/, wss://example.com:445/, https://example.com:4444/   |

  @EGRESS-25
  Scenario: The rule file can switch the filter off
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = false
      """
    When I test `GET https://example.com/`
    Then the score is 0.5

  Rule: Details that only upstream's source gives

    @EGRESS-27 @EGRESS-28 @EGRESS-36
    Scenario Outline: Each rule has its message
      When I test the call {"type":<call>}
      Then the filter "egress-policy" says "<message>"
      And the filter "egress-policy" has the severity "<severity>"

      Examples: Destinations
        | call                                                     | severity | message                                                     |
        | "HttpRequest","method":"GET","url":"ftp://example.com/"  | error    | Blocked outbound scheme from http_request: ftp              |
        | "HttpRequest","method":"GET","url":"smtp://example.com/" | error    | Blocked outbound destination port from http_request: 25     |
        | "ShellExec","command":"app","args":["wss://github.com"]  | warning  | Review outbound scheme from command: wss                    |
        | "NetListen","address":"127.0.0.1","port":587             | warning  | Review outbound destination port from net_listen: 587       |
        | "NetConnect","address":"localhost","port":8888           | warning  | Unusual outbound destination port from net_connect: 8888    |
        | "NetConnect","address":"example.com","port":8888         | warning  | Unknown outbound destination from net_connect: example.com  |
        | "DnsQuery","domain":"api.github.com","query_type":"A"    | notice   | Trusted outbound destination from dns_query: api.github.com |

      Examples: Raw sockets and listeners
        | call                                            | severity | message                                                                          |
        | "NetConnect","address":"raw:af_packet","port":0 | error    | Raw socket (raw:af_packet): can exfiltrate data bypassing IP stack               |
        | "NetListen","address":"raw:af_netlink","port":0 | error    | Raw socket bind (raw:af_netlink): can exfiltrate data bypassing IP stack         |
        | "NetListen","address":"0.0.0.0","port":0        | notice   | Kernel-assigned ephemeral port bind (client-socket idiom): 0.0.0.0:0             |
        | "NetListen","address":"10.0.0.5","port":80      | error    | Bind to specific non-loopback interface requires approval (address: 10.0.0.5:80) |
        | "NetListen","address":"0.0.0.0","port":25       | error    | Blocked outbound destination port from net_listen: 25                            |

      Examples: A mapped wildcard
        | call                                             | severity | message                                                                                                      |
        | "NetListen","address":"::ffff:0.0.0.0","port":80 | error    | Wildcard bind not declared in profile's local_listener_policy requires approval (address: ::ffff:0.0.0.0:80) |

      Examples: Unix sockets
        | call                                                                          | severity | message                                                   |
        | "NetConnect","address":"unix:/run/bus","port":0,"unix_socket_class":"control" | notice   | Local IPC socket (desktop control class): unix:/run/bus   |
        | "NetListen","address":"unix:/run/bus","port":0,"unix_socket_class":"control"  | notice   | Local IPC listener (desktop control class): unix:/run/bus |

      Examples: Any other Unix socket
        | call                                                                             | severity | message                                                      |
        | "NetConnect","address":"unix:/run/bus","port":0,"unix_socket_class":"privileged" | warning  | Unknown outbound destination from net_connect: unix:/run/bus |

    @EGRESS-27
    Scenario Outline: Each rule of the table
      Then the filter "egress-policy" scores these calls:
        | call      | score           | severity   | message |
        | <example> | <example_score> | <severity> | <says>  |

      @table:egress-rules
      Examples:
        | id | example | example_score | severity | says |

    @EGRESS-28
    Scenario: A listener's address is judged as a destination too
      Then the filter "egress-policy" scores these calls:
        | call                  | score | each of                                                 |
        | listen ${each}        | 0.0   | LocalHost:3000, 127.9.9.9:3000, [::ffff:127.0.0.1]:3000 |
        | listen localhost:8888 | 3.5   |                                                         |
        | listen [::1]:23       | 6.5   |                                                         |
        | listen example.com:0  | 5.0   |                                                         |
        | listen [::]:0         | 0.5   |                                                         |

    @EGRESS-27 @EGRESS-39
    Scenario: A sparse rule file keeps the shipped lists but trusts nothing
      Given the rule file "egress.toml":
        """
        [egress]
        allow_private_ip = false
        blocked_domains = [" .Example.COM "]
        """
      When I test `connect a.example.com:443`
      Then the filter "egress-policy" says "Blocked outbound destination from net_connect: a.example.com"
      When I test `connect 10.0.0.1:443`
      Then the filter "egress-policy" says "Private/local address outbound from net_connect: 10.0.0.1"
      And the filter "egress-policy" scores the call {"type":"NetConnect","address":"github.com","port":${each}} like this:
        | score | each of |
        | 6.5   | 23      |
        | 3.5   | 443     |

    @EGRESS-39
    Scenario: Review of unknown hosts can be switched off
      Given the rule file "egress.toml":
        """
        [egress]
        review_unknown_destinations = false
        """
      Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"example.com","port":${each}} like this:
        | score | each of |
        | 0.0   | 443     |
        | 3.5   | 445     |

    @EGRESS-29
    Scenario: A URL is read down to its host and port
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"${each}"} like this:
        | score | each of                                                                                    |
        | -1.0  | HTTPS://GitHub.COM/, https://me@github.com, https://a@b@github.com:443/                    |
        | 3.5   | https://github.com@example.com/, https://example.com/github.com, https://github.com:99999/ |
        | 6.5   | https://[::1]:23/, FTP://github.com:80/                                                    |
        | 0.0   | https://[::1]:3000/, https://[::1]/, example.com/x, https:///x, ://example.com             |

    @EGRESS-29
    Scenario: A URL without a port takes its scheme's
      Given the rule file "egress.toml":
        """
        [egress]
        trusted_domains = ["example.com"]
        blocked_schemes = []
        review_schemes = []
        blocked_ports = [80, 21, 25]
        review_ports = [443, 22, 53]
        """
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"${each}://example.com/"} like this:
        | score | each of               |
        | 6.5   | http, ws, ftp, smtp   |
        | 3.5   | https, wss, sftp, dns |
        | -1.0  | gopher                |

    @EGRESS-29
    Scenario Outline: Each scheme's own port
      Given the rule file "egress.toml":
        """
        [egress]
        blocked_schemes = []
        blocked_ports = [<port>]
        """
      Then the filter "egress-policy" scores these calls:
        | call                          | score | message                        |
        | GET <scheme>://example.com/   | 6.5   | port from http_request: <port> |
        | GET <scheme>://example.com:0/ | 6.5   | port from http_request: <port> |
        | GET <scheme>://example.com:1/ | 3.5   |                                |

      @table:url-default-ports
      Examples:
        | scheme | port |

    @EGRESS-30
    Scenario: More addresses count as private
      Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                                                                                       |
        | 0.0   | 169.254.1.1, 255.255.255.255, 192.0.2.1, 198.51.100.7, 203.0.113.9, ::1, ::, fd00::1, fe80::1 |
        | 3.5   | 0.0.0.0, 192.0.3.1, 198.51.101.7, 203.0.114.9, 2001:db8::1                                    |

    @EGRESS-37
    Scenario: An address that several names share scores as the worst of them
      When I test the call {"type":"NetConnect","address":"[\"github.com\",\"example.com\"]","port":443}
      Then the filter "egress-policy" scores 3.5
      And the filter "egress-policy" says "example.com (ambiguous shared-IP DNS attribution; candidates: github.com, example.com)"
      When I test the call {"type":"NetConnect","address":"[\"github.com\",\"go.dev\"]","port":443}
      Then the filter "egress-policy" scores -1.0
      And the output does not contain "ambiguous"
      When I test the call {"type":"NetConnect","address":"[\"github.com\",\"localhost\"]","port":443}
      Then the filter "egress-policy" scores 0.0

    @EGRESS-37
    Scenario: Of two names that score alike, the first gives the message
      When I test the call {"type":"NetConnect","address":"[\"a.example\",\"b.example\"]","port":443}
      Then the filter "egress-policy" says "a.example (ambiguous shared-IP DNS attribution; candidates: a.example, b.example)"

    @EGRESS-37
    Scenario: The worst name of a shared address may stand anywhere, and an empty list is no shared address
      When I test the call {"type":"NetConnect","address":"[\"example.com\",\"github.com\"]","port":443}
      Then the filter "egress-policy" scores 3.5
      When I test the call {"type":"NetConnect","address":"[\"github.com\"]","port":443}
      Then the filter "egress-policy" scores -1.0
      When I test the call {"type":"NetConnect","address":"[]","port":443}
      Then the filter "egress-policy" scores 3.5
      And the output does not contain "ambiguous"

    @EGRESS-29
    Scenario: A URL with no port is judged on its scheme's own
      Given the rule file "egress.toml":
        """
        [egress]
        trusted_domains = ["example.com"]
        blocked_ports = [80]
        """
      Then the filter "egress-policy" scores these calls:
        | call                         | score |
        | GET http://example.com/      | 6.5   |
        | GET http://example.com:1/    | -1.0  |
        | GET https://example.com/     | -1.0  |
        | GET https://example.com:80/  | 6.5   |

    @EGRESS-38
    Scenario: The shipped list of trusted domains
      Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                                                                                                    |
        | -1.0  | objects.githubusercontent.com, anthropic.com, claude.ai, sentry.io, statsig.com, statsigapi.net            |
        | -1.0  | datadoghq.com, googleapis.com, openai.com, openrouter.ai, www.pypi.org, www.crates.io, www.nuget.org       |
        | -1.0  | www.rubygems.org, maven.org, maven.apache.org, sonatype.com, golang.org, go.dev, gradle.org                |
        | -1.0  | www.packagist.org, yarnpkg.com, nodejs.org, ghcr.io, docker.io, quay.io, k8s.io, gcr.io, mcr.microsoft.com |
        | -1.0  | cloudflare.com, hashicorp.com, fly.io, vercel.com, netlify.com, heroku.com, dev.azure.com                  |
        | -1.0  | pkgs.visualstudio.com, vscode-cdn.net                                                                      |
        | 3.5   | raw.githubusercontent.com, gitlab.com, apache.org, microsoft.com, azure.com, visualstudio.com              |

  Rule: Hardening

    @EGRESS-42
    Scenario: A trusted name elsewhere in an address earns no trust
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://${each}"} like this:
        | score | each of                                                                   |
        | 3.5   | example.com?@github.com, example.com#@github.com, example.com?.github.com |
        | 3.5   | example.com\\\\@github.com, github.com\\\\@example.com                    |
        | -1.0  | github.com?q=1                                                            |
      When I test `connect unix:/run/x.github.com`
      Then the filter "egress-policy" scores 3.5

    @EGRESS-42
    Scenario: A blocked domain stays blocked when written another way
      Given the rule file "egress.toml":
        """
        [egress]
        blocked_domains = ["*.example.com"]
        """
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"https://${each}"} like this:
        | score | each of                           |
        | 6.5   | a.example.com./x, a.example.com?x |
        | 3.5   | example.net                       |

    @EGRESS-43
    Scenario: A blocked scheme needs no host
      Then the filter "egress-policy" scores the call {"type":"HttpRequest","method":"GET","url":"${each}"} like this:
        | score | each of                                  |
        | 6.5   | file:///etc/hosts, data:text/plain;hello |
        | 0.0   | about:blank, file                        |

    @EGRESS-45
    Scenario: A registry is trusted on each of its hosts
      Then the filter "egress-policy" scores the call {"type":"NetConnect","address":"${each}","port":443} like this:
        | score | each of                                                                       |
        | -1.0  | cdn.npmjs.org, cdn.pythonhosted.org, cdn.terraform.io, cdn.oaiusercontent.com |
        | 3.5   | cdn.npmjs.org.example.net                                                     |

    @EGRESS-44
    Scenario: A misspelt mode is reported, and the shipped file applies
      Given the rule file "egress.toml":
        """
        [egress]
        mode = "enforced"
        """
      When I test `connect github.com:23`
      Then stderr matches "egress.toml.*enforced"
      And the filter "egress-policy" scores 6.5
