package wire

import "time"

// AnalyticsMetadata is an optional classification that a client may attach to a record. The log only keeps it and,
// in hash version 3, protects it.
type AnalyticsMetadata struct {
	MetadataVersion  uint64         `json:"metadata_version"`
	Completeness     string         `json:"completeness"`
	RecordClass      string         `json:"record_class"`
	Category         string         `json:"category"`
	Config           PolicyConfig   `json:"config"`
	FilterSetVersion *uint64        `json:"filter_set_version,omitempty"`
	LLMPricing       *LLMPricing    `json:"llm_pricing,omitempty"`
	Destination      *Destination   `json:"destination,omitempty"`
	Security         *SecurityEvent `json:"security,omitempty"`
}

// PolicyConfig identifies the policy under which a call was decided.
type PolicyConfig struct {
	ProfileID                string `json:"profile_id"`
	ProfileVersion           string `json:"profile_version"`
	ConfigHash               string `json:"config_hash"`
	PolicyVersion            string `json:"policy_version"`
	AutoAllowThresholdMicros int64  `json:"auto_allow_threshold_micros"`
	AutoDenyThresholdMicros  int64  `json:"auto_deny_threshold_micros"`
	QueuePolicy              string `json:"queue_policy"`
	TeamDefaultConfigVersion string `json:"team_default_config_version"`
}

// LLMPricing is what a model call cost.
type LLMPricing struct {
	CostMicros     uint64 `json:"cost_micros"`
	PriceSource    string `json:"price_source"`
	PricingVersion string `json:"pricing_version"`
}

// Destination stands for a network peer without naming it.
type Destination struct {
	Kind                 string  `json:"kind"`
	HMAC                 string  `json:"destination_hmac"`
	KeyVersion           uint64  `json:"hmac_key_version"`
	ApprovedDisplayLabel *string `json:"approved_display_label,omitempty"`
}

// SecurityEvent says how a queued or denied call ended.
type SecurityEvent struct {
	EventType              string     `json:"event_type"`
	EventRevision          uint64     `json:"event_revision"`
	ResolutionStatus       *string    `json:"resolution_status,omitempty"`
	ResolvedAt             *time.Time `json:"resolved_at,omitempty"`
	ResolutionCode         *string    `json:"resolution_code,omitempty"`
	EnforcementOutcomeCode *string    `json:"enforcement_outcome_code,omitempty"`
	GapCount               *uint64    `json:"gap_count,omitempty"`
}
